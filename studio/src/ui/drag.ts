import type { PointerEvent as ReactPointerEvent } from "react";

const CLICK_SLOP_PX = 3;

type Drag = {
  move?: (pointer: PointerEvent, across_px: number) => void;
  end?: (outcome: "clicked" | "dragged" | "cancelled") => void;
};

/** Follows a pressed pointer until it lifts. `move` waits until it has gone further than a click would. */
export function followDrag(press: ReactPointerEvent<Element>, { move, end }: Drag): void {
  const listening = new AbortController();
  let hasMoved = false;
  const on = (type: "pointermove" | "pointerup" | "pointercancel", handle: (event: PointerEvent) => void) =>
    window.addEventListener(type, (event) => event.pointerId === press.pointerId && handle(event), {
      signal: listening.signal,
    });

  press.currentTarget.setPointerCapture(press.pointerId);
  on("pointermove", (pointer) => {
    const across_px = pointer.clientX - press.clientX;
    hasMoved ||= Math.hypot(across_px, pointer.clientY - press.clientY) > CLICK_SLOP_PX;
    if (hasMoved) move?.(pointer, across_px);
  });
  on("pointerup", () => {
    listening.abort();
    end?.(hasMoved ? "dragged" : "clicked");
  });
  on("pointercancel", () => {
    listening.abort();
    end?.("cancelled");
  });
}
