/** A cursor that a joystick or the arrow keys steer. A button, or Enter, puts the pen down. */

import { type KeyboardEvent, useEffect, useEffectEvent, useRef, useState } from "react";
import { ARROWS } from "../../../keys/arrows";
import type { Point } from "./editorState";
import type { Gesture } from "./gestures";

const STICK_PX_PER_S = 420;
const DEAD_ZONE = 0.15;
const ARROW_PX = 10;
const POLL_MS = 20;

/** `scale` is the sheet's pixels to one of the screen's. */
export function useCursor(home: Point, scale: number, begin: (at: Point) => Gesture) {
  const [cursor, setCursor] = useState<Point | null>(null);
  const latest = useRef<Point>(null);
  const gesture = useRef<Gesture>(null);
  const wasPressed = useRef(false);

  function steer([across_px, down_px]: Point) {
    const [x, y] = latest.current ?? home;
    latest.current = [x + across_px * scale, y + down_px * scale];
    setCursor(latest.current);
    gesture.current?.extend(latest.current, 0.5);
  }

  function togglePen() {
    const ending = gesture.current;
    gesture.current = ending ? null : begin(latest.current ?? home);
    ending?.end(true);
  }

  const poll = useEffectEvent(() => {
    const pad = navigator.getGamepads?.().find(Boolean);
    const [x = 0, y = 0] = pad?.axes ?? [];
    const push = Math.hypot(x, y);
    // Slow near the middle, for fine work.
    const stride_px = (STICK_PX_PER_S * POLL_MS * push) / 1000;
    if (push > DEAD_ZONE) steer([x * stride_px, y * stride_px]);
    const isPressed = Boolean(pad?.buttons[0]?.pressed);
    if (isPressed !== wasPressed.current && isPressed !== Boolean(gesture.current)) togglePen();
    wasPressed.current = isPressed;
  });
  useEffect(() => {
    const timer = setInterval(poll, POLL_MS);
    return () => clearInterval(timer);
  }, []);

  function pressKey(event: KeyboardEvent) {
    const [arrow, stride_px] = [ARROWS[event.key], event.shiftKey ? 1 : ARROW_PX];
    if (arrow) steer([arrow[0] * stride_px, -arrow[1] * stride_px]);
    else if (event.key === "Enter" && cursor) togglePen();
    else return;
    event.preventDefault();
  }

  return { cursor, pressKey, hideCursor: () => setCursor(null) };
}
