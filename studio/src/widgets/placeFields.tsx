import { NumberField } from "./NumberField";

type Change<Value> = (value: Value, gesture: string) => void;

type NumberProps = { label: string; value: number; onChange: Change<number> };

/** A field for a position, in heights of the stage. */
export function PositionField({ axis, onChange, ...field }: NumberProps & { axis: "x" | "y" }) {
  const range = { minimum: -100, maximum: 100, step: 0.005, decimals: 2 };
  return <NumberField {...field} {...range} unit={axis} onChange={onChange} onRest={() => onChange(0, "")} />;
}

export function FactorField({ onChange, ...field }: NumberProps & { minimum: number; maximum: number }) {
  return (
    <NumberField
      {...field}
      unit="×"
      step={0.005}
      decimals={2}
      onChange={onChange}
      onRest={() => onChange(1, "")}
    />
  );
}
