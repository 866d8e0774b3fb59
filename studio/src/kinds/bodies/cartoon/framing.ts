/** Which part of the sheet is in sight. */

import type { Sheet } from "../../../protocol";
import { clamp } from "../../../ui/numbers";
import type { Point } from "./editorState";

/** `scale` is the sheet's pixels to one of the screen's. */
export type Framing = { middle: Point; scale: number };
type Size = { width_px: number; height_px: number };

const MARGIN = 1.06;

export function fitting([left, top, right, bottom]: Sheet["box"], size: Size): Framing {
  const scale = Math.max((right - left) / (size.width_px || 1), (bottom - top) / (size.height_px || 1));
  return { middle: [(left + right) / 2, (top + bottom) / 2], scale: scale * MARGIN };
}

export function boxOf({ middle: [x, y], scale }: Framing, size: Size): Sheet["box"] {
  const [across, down] = [(size.width_px * scale) / 2, (size.height_px * scale) / 2];
  return [x - across, y - down, x + across, y + down];
}

export function panned({ middle: [x, y], scale }: Framing, across_px: number, down_px: number): Framing {
  return { middle: [x - across_px * scale, y - down_px * scale], scale };
}

/** The point `at` stays where it is on the screen. */
export function zoomed({ middle: [x, y], scale: before }: Framing, at: Point, factor: number): Framing {
  const scale = clamp(before / factor, 0.005, 200);
  return { middle: [at[0] + ((x - at[0]) * scale) / before, at[1] + ((y - at[1]) * scale) / before], scale };
}
