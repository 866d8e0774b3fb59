/** Sends a mouse, pen or finger on the stage as signals. */

import type { PointerEvent as ReactPointerEvent } from "react";
import { isInputWanted } from "../keys/boundInputs";
import { send } from "../server/connection";
import { followDrag } from "../ui/drag";
import { clamp } from "../ui/numbers";

const FULL_TILT_DEG = 60; // As far as pens report.

type Pointer = Pick<PointerEvent, "clientX" | "clientY" | "pointerType" | "pressure" | "tiltX" | "tiltY">;

function signalsOf(pointer: Pointer, { left, bottom, width, height }: DOMRect): [string, number][] {
  const isPen = pointer.pointerType === "pen"; // A mouse claims half pressure while it is pressed.
  return Object.entries({
    x: (2 * (pointer.clientX - left)) / width - 1,
    y: (2 * (bottom - pointer.clientY)) / height - 1,
    button: 1,
    pressure: isPen ? pointer.pressure : 0,
    tiltx: pointer.tiltX / FULL_TILT_DEG,
    tilty: pointer.tiltY / FULL_TILT_DEG,
  }).map(([name, value]) => [`pointer:${name}`, clamp(value, -1, 1)]);
}

/** The visible part of the stage, whose sides a close-up crops. */
function shownPart(frame: Element): DOMRect {
  const [whole, opening] = [frame.getBoundingClientRect(), frame.parentElement?.getBoundingClientRect()];
  return opening && opening.width < whole.width
    ? new DOMRect(opening.x, whole.y, opening.width, whole.height)
    : whole;
}

export function performWithPointer(press: ReactPointerEvent): void {
  if (press.button !== 0 || !press.isPrimary || !(press.target instanceof HTMLCanvasElement)) return;
  const box = shownPart(press.currentTarget);
  const released: Record<string, number> = {};

  function move(pointer: Pointer) {
    const wanted = signalsOf(pointer, box).filter(([input]) => input in released || isInputWanted(input));
    for (const [input] of wanted) released[input] = 0;
    if (wanted.length > 0) send({ type: "signals", values: Object.fromEntries(wanted) });
  }

  move(press);
  // A pen that presses harder without moving counts too, so this does not wait for a drag.
  const surface = press.currentTarget as HTMLElement;
  const follow = (pointer: PointerEvent) => pointer.pointerId === press.pointerId && move(pointer);
  surface.addEventListener("pointermove", follow);
  followDrag(press, {
    end() {
      surface.removeEventListener("pointermove", follow);
      send({ type: "signals", values: released });
    },
  });
}
