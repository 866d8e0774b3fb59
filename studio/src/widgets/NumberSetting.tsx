import type { ComponentProps } from "react";
import { NumberField } from "./NumberField";

type Field = ComponentProps<typeof NumberField>;
type Props = Pick<Field, "label" | "value" | "maximum" | "onChange"> &
  Partial<Pick<Field, "unit" | "minimum" | "step" | "decimals">> & { rest?: number };

/** A caption and its number, as two cells of `.fields`. The defaults suit seconds. */
export function NumberSetting({ rest = 0, minimum = 0, step = 0.01, decimals = 2, ...field }: Props) {
  return (
    <>
      <span className="one-line" title={field.label}>
        {field.label}
      </span>
      <NumberField {...field} {...{ minimum, step, decimals }} onRest={() => field.onChange(rest, "")} />
    </>
  );
}
