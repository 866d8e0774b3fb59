import { useId } from "react";

type Props = {
  label: string;
  options: Record<string, string>;
  value: string;
  onChange: (value: string) => void;
};

/** A few choices side by side. `options` gives each value its words. */
export function Segments({ label, options, value, onChange }: Props) {
  const group = useId();
  return (
    <fieldset className="segments compact" aria-label={label}>
      {Object.entries(options).map(([option, words]) => (
        <label key={option}>
          <input type="radio" name={group} checked={option === value} onChange={() => onChange(option)} />
          {words}
        </label>
      ))}
    </fieldset>
  );
}
