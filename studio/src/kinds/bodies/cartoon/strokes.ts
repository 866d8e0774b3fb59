/** A press and its drag so far, on the sheet. */

import type { CartoonEdit, Point } from "./editorState";

export type Stroke = { points: Point[]; pressures: number[]; near_px: number; adds: boolean };

/** The edit that the stroke so far would make. */
export type Intent = (stroke: Stroke) => CartoonEdit | null;

export const first = ({ points }: Stroke) => points[0] as Point;
export const last = ({ points }: Stroke) => points.at(-1) as Point;
export const distance = (a: Point, b: Point) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const isDrag = (stroke: Stroke) =>
  stroke.points.some((point) => distance(point, first(stroke)) > stroke.near_px / 3);
export const travel = (stroke: Stroke): Point => [
  last(stroke)[0] - first(stroke)[0],
  last(stroke)[1] - first(stroke)[1],
];
export const shiftedBy = (point: Point, stroke: Stroke): Point => [
  point[0] + travel(stroke)[0],
  point[1] + travel(stroke)[1],
];
