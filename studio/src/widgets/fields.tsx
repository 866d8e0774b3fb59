/** The rows that inspectors and dialogs are made of. */

import { type ReactNode, useState } from "react";
import { Segments } from "../ui/Segments";
import { capitalised } from "../ui/words";
import { NumberField } from "./NumberField";

const LARGEST = 1e9;

type NumberProps = {
  label: string;
  value: number;
  rest: number;
  onChange: (value: number, gesture?: string) => void;
  unit?: string;
  minimum?: number;
  maximum?: number;
  decimals?: number;
  step?: number;
};

/** A NumberField with the usual limits and step, which rests at `rest`. */
export function NumberInput({ rest, onChange, decimals = 2, ...field }: NumberProps) {
  return (
    <NumberField
      minimum={-LARGEST}
      maximum={LARGEST}
      step={10 ** -decimals}
      decimals={decimals}
      onChange={onChange}
      onRest={() => onChange(rest)}
      {...field}
    />
  );
}

export function Row({ title, children }: { title: string; children: ReactNode }) {
  return (
    <>
      <span className="one-line">{title}</span>
      <div>{children}</div>
    </>
  );
}

export function NumberRow({ note, ...number }: NumberProps & { note?: string }) {
  return (
    <Row title={number.label}>
      <NumberInput {...number} />
      <small className="one-line">{note}</small>
    </Row>
  );
}

type TextProps = { label: string; value: string; placeholder?: string; onChange: (text: string) => void };

/** Keeps what is being typed, whatever arrives meanwhile. Enter or leaving sends it, and Escape drops it. */
export function TextField({ label, value, placeholder, onChange }: TextProps) {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <input
      className="text-input"
      aria-label={label}
      placeholder={placeholder}
      autoComplete="off"
      spellCheck={false}
      value={typed ?? value}
      onChange={({ target }) => setTyped(target.value)}
      onKeyDown={({ key, currentTarget }) => {
        if (key === "Escape") currentTarget.value = value;
        if (key === "Escape" || key === "Enter") currentTarget.blur();
      }}
      onBlur={({ target }) => {
        setTyped(null);
        if (typed !== null && target.value.trim() !== value) onChange(target.value.trim());
      }}
    />
  );
}

export function Check({
  label,
  isOn,
  onChange,
}: {
  label: string;
  isOn: boolean;
  onChange: (isOn: boolean) => void;
}) {
  return (
    <label className="check">
      <input type="checkbox" checked={isOn} onChange={({ target }) => onChange(target.checked)} />
      {label}
    </label>
  );
}

type OptionsProps<Option> = {
  label: string;
  /** Each with a few words on what it does. */
  options: Record<Option & string, string>;
  chosen: Option;
  onChoose: (option: Option) => void;
};

export function Options<Option extends string>({ label, options, chosen, onChoose }: OptionsProps<Option>) {
  const titled = Object.keys(options).map((name) => [name, capitalised(name)]);
  return (
    <>
      <Segments
        label={label}
        options={Object.fromEntries(titled)}
        value={chosen}
        onChange={(name) => onChoose(name as Option)}
      />
      <small>{options[chosen]}</small>
    </>
  );
}
