import type { Sheet } from "../../../protocol";
import { BoneHandles } from "./bones/BoneHandles";
import { type Point, useEditor } from "./editorState";
import { isBoneTool } from "./tools";

const MOST_HANDLES = 600;

type Props = { sheet: Sheet; box: Sheet["box"]; scale: number; trail: Point[]; cursor: Point | null };

const through = (points: Point[]) => (points.length > 0 ? `M${points.join("L")}` : "");
const ring = ([x, y]: Point, r: number) =>
  `M${x - r},${y}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
const square = ([x, y]: Point, r: number) => `M${x - r},${y - r}h${2 * r}v${2 * r}h${-2 * r}z`;
const cross = ([x, y]: Point, r: number) => `M${x - r},${y}h${2 * r}M${x},${y - r}v${2 * r}`;

/** The overlay on the sheet: invisible lines, points, pins, the pivot, and the pick. */
export function Handles({ sheet, box: [left, top, right, bottom], scale, trail, cursor }: Props) {
  const { tool, pen, lasso } = useEditor();
  const all = sheet.handles.filter(({ kind }) => kind === "line" || kind === "gap");
  const vectors = all.length > MOST_HANDLES ? all.filter(({ id }) => sheet.picked.includes(id)) : all;
  const gaps = vectors
    .filter(({ kind }) => kind === "gap")
    .map(({ start, point }) => through([start, point]));
  const points = vectors.map(({ kind, point, is_pinned }) =>
    (is_pinned && kind === "line" ? square : ring)(point, 3.5 * scale),
  );
  const isInked = tool === "freehand";
  return (
    <svg aria-hidden viewBox={`${left} ${top} ${right - left || 1} ${bottom - top || 1}`}>
      {isBoneTool(tool) ? (
        <BoneHandles sheet={sheet} scale={scale} />
      ) : (
        <>
          <path className="gaps" d={gaps.join("")} />
          <path className="picked" d={sheet.outlines.map(through).join("")} />
          <path className="points" d={points.join("")} />
        </>
      )}
      {sheet.within && (!isBoneTool(tool) || sheet.soft.shows_pivot) && (
        <path className="pivot" d={ring(sheet.pivot, 8 * scale) + cross(sheet.pivot, 13 * scale)} />
      )}
      <path
        className={isInked ? "ink" : "gaps"}
        style={isInked ? { stroke: pen.color, strokeWidth: pen.width / scale } : {}}
        d={through(trail.length > 0 || isInked ? trail : lasso)}
      />
      {cursor && <path className="spot" d={ring(cursor, 4 * scale)} />}
    </svg>
  );
}
