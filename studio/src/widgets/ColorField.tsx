import { useRef } from "react";
import { newGesture } from "../server/edits";

type Props = { label: string; value: string; onChange: (color: string, gesture: string) => void };

/** A colour picker. All changes while it is open are one step to undo. */
export function ColorField({ label, value, onChange }: Props) {
  const gesture = useRef("");
  return (
    <input
      type="color"
      aria-label={label}
      ref={(input) => {
        // Not `value`, which would pull the open picker back after each change until the show followed.
        if (input) input.value = value;
      }}
      onClick={() => {
        gesture.current = newGesture();
      }}
      onChange={({ target }) => onChange(target.value, gesture.current)}
    />
  );
}
