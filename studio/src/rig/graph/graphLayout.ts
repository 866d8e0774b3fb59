/** Where the graph's columns and rows fall, in pixels. */

import type { GraphNode } from "../../protocol";
import type { Point } from "../../state/rig/curves";

const MARGIN_PX = 10;
const GAP_PX = 50;
const ROW_PX = 31;
const HEIGHT_PX = 26;
const CONTROL_PX = 218; // With room for its inputs.
const OTHER_PX = 128;

export type Box = { left: number; top: number; width: number; height: number };

export function graphLayout(nodes: GraphNode[]): { boxes: Map<string, Box>; width: number; height: number } {
  const widthOf = (column: number) =>
    nodes.some((node) => node.column === column && node.kind === "control") ? CONTROL_PX : OTHER_PX;
  const leftOf = (column: number): number =>
    column === 0 ? MARGIN_PX : leftOf(column - 1) + widthOf(column - 1) + GAP_PX;
  const boxes = new Map(
    nodes.map(({ id, column, row }) => [
      id,
      { left: leftOf(column), top: MARGIN_PX + row * ROW_PX, width: widthOf(column), height: HEIGHT_PX },
    ]),
  );
  const reach = (end: (box: Box) => number) => Math.max(0, ...[...boxes.values()].map(end)) + MARGIN_PX;
  return { boxes, width: reach((box) => box.left + box.width), height: reach((box) => box.top + box.height) };
}

export const outlet = (box: Box): Point => [box.left + box.width, box.top + box.height / 2];
export const inlet = (box: Box): Point => [box.left, box.top + box.height / 2];

export function edgePath([x0, y0]: Point, [x1, y1]: Point): string {
  const bend = Math.max(Math.abs(x1 - x0) / 2, GAP_PX / 2);
  return `M${x0} ${y0}C${x0 + bend} ${y0} ${x1 - bend} ${y1} ${x1} ${y1}`;
}
