import { useRef } from "react";

type Props<Value> = {
  label: string;
  /** One that is only a value is shown as it is. */
  options: (Value | [value: Value, words: string])[];
  value: Value;
  onChange: (value: Value) => void;
};

/** A list to choose from. After a pointer's choice it drops the focus, so that keys reach the puppet. */
export function Select<Value extends string>({ label, options, value, onChange }: Props<Value>) {
  const worded = options.map((option) => (Array.isArray(option) ? option : [option, option]));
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
        onChange(target.value as Value);
        if (isPointed.current) target.blur();
      }}
    >
      {worded.map(([option, words]) => (
        <option key={option} value={option}>
          {words}
        </option>
      ))}
    </select>
  );
}
