import { useRef } from "react";

type Props = {
  label: string;
  options: [value: string, words: string][];
  value: string;
  onChange: (value: string) => void;
};

/** Chosen from with a pointer, it gives the keyboard back to the puppet and the shortcuts. */
export function Select({ label, options, value, onChange }: Props) {
  const isPointed = useRef(false);
  const notePointer = (isUsed: boolean) => () => {
    isPointed.current = isUsed;
  };
  return (
    <select
      className="entry one-line"
      aria-label={label}
      value={value}
      onPointerDown={notePointer(true)}
      onKeyDown={notePointer(false)}
      onChange={({ target }) => {
        onChange(target.value);
        if (isPointed.current) target.blur();
      }}
    >
      {options.map(([option, words]) => (
        <option key={option} value={option}>
          {words}
        </option>
      ))}
    </select>
  );
}
