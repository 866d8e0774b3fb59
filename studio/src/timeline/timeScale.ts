/** The arithmetic between seconds on the timeline and pixels on the screen. */

import { clamp } from "../ui/numbers";

export type TimeScale = { left_s: number; px_per_s: number; width_px: number };

const MARGIN_PX = 10; // Before `left_s`, so that the playhead shows whole at time 0.
const LEAST_PX_PER_S = 0.005;
const MOST_PX_PER_S = 2400;
const LEAST_FITTED_S = 10;
const LEAST_FRAMED_S = 5;
const LEAST_MARK_GAP_PX = 72;
const MARK_STEPS_S = [0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 14400];

export const LATEST_S = 24 * 3600;

export const xOf = (scale: TimeScale, time_s: number) => MARGIN_PX + (time_s - scale.left_s) * scale.px_per_s;
export const timeAt = (scale: TimeScale, x_px: number) => scale.left_s + (x_px - MARGIN_PX) / scale.px_per_s;
export const visibleSeconds = (scale: TimeScale) => Math.max(scale.width_px - MARGIN_PX, 1) / scale.px_per_s;

export function scrolledTo(scale: TimeScale, left_s: number): TimeScale {
  return { ...scale, left_s: clamp(left_s, 0, LATEST_S) };
}

/** Zooms by `factor`, and keeps the time under `x_px` there. */
export function zoomedAt(scale: TimeScale, x_px: number, factor: number): TimeScale {
  const px_per_s = clamp(scale.px_per_s * factor, LEAST_PX_PER_S, MOST_PX_PER_S);
  return scrolledTo({ ...scale, px_per_s }, timeAt(scale, x_px) - (x_px - MARGIN_PX) / px_per_s);
}

export function fitted(width_px: number, duration_s: number): TimeScale {
  const shown_s = Math.max(duration_s * 1.1, LEAST_FITTED_S);
  return { left_s: 0, px_per_s: Math.max(width_px - MARGIN_PX, 1) / shown_s, width_px };
}

/** Fills the width with a stretch of time, and a little on either side. */
export function framing(scale: TimeScale, start_s: number, end_s: number): TimeScale {
  const shown_s = Math.max((end_s - start_s) * 1.2, LEAST_FRAMED_S);
  const px_per_s = (scale.px_per_s * visibleSeconds(scale)) / shown_s;
  return scrolledTo({ ...scale, px_per_s }, (start_s + end_s - shown_s) / 2);
}

export function isVisible(scale: TimeScale, time_s: number): boolean {
  return xOf(scale, time_s) >= 0 && xOf(scale, time_s) <= scale.width_px;
}

/** Scrolls so that `time_s` is near the left. */
export const scrolledToShow = (scale: TimeScale, time_s: number) =>
  scrolledTo(scale, time_s - 0.1 * visibleSeconds(scale));

export function rulerMarks(scale: TimeScale): { step_s: number; decimals: number; times_s: number[] } {
  const step_s = MARK_STEPS_S.find((step) => step * scale.px_per_s >= LEAST_MARK_GAP_PX) ?? LATEST_S;
  const first = Math.floor(scale.left_s / step_s);
  const length = Math.floor(timeAt(scale, scale.width_px) / step_s) - first + 1;
  return {
    step_s,
    decimals: String(step_s).split(".")[1]?.length ?? 0,
    times_s: Array.from({ length }, (_, index) => (first + index) * step_s),
  };
}

/** Where a stretch of time is drawn. It is cut off just out of sight, as browsers limit an element's size. */
export function spanOnScreen(scale: TimeScale, start_s: number, end_s: number) {
  const inReach = (time_s: number) => clamp(xOf(scale, time_s), -MARGIN_PX, scale.width_px + MARGIN_PX);
  return { left: inReach(start_s), width: inReach(end_s) - inReach(start_s) };
}
