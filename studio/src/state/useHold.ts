import { type KeyboardEvent, type PointerEvent, useEffect, useEffectEvent, useRef } from "react";
import { followDrag } from "../ui/drag";

const presses = (event: KeyboardEvent) => event.key === " " || event.key === "Enter";

/** Handlers for a button that acts while a pointer or a key holds it. It never stays held once it has gone. */
export function useHold(onChange: (isHeld: boolean) => void) {
  const isHeld = useRef(false);

  function setHeld(held: boolean) {
    if (held === isHeld.current) return;
    isHeld.current = held;
    onChange(held);
  }

  const letGo = useEffectEvent(() => setHeld(false));
  useEffect(() => () => letGo(), []);

  return {
    onPointerDown(event: PointerEvent) {
      if (event.button !== 0) return;
      setHeld(true);
      followDrag(event, { end: () => setHeld(false) });
    },
    onKeyDown: (event: KeyboardEvent) => presses(event) && setHeld(true),
    onKeyUp: (event: KeyboardEvent) => presses(event) && setHeld(false),
    onBlur: () => setHeld(false),
  };
}
