/** A picture's nodes as the objects that a canvas paints. */

import type { GroupNode, LinearView, PathView, ShapeNode, Stroke } from "../protocol";
import { readFloats } from "./floats";

type Transform = GroupNode["transform"];
type Fill = { path: Path2D; style: string | CanvasGradient; transform?: Transform };

export type CanvasShape = {
  type: "shape";
  fill: Fill | null;
  stroke: { path: Path2D; style: string; width: number } | null;
};

export type CanvasGroup = {
  type: "group";
  children: CanvasNode[];
  transform: Transform;
  clip: Path2D | null;
  opacity: number;
};

export type CanvasNode = CanvasShape | CanvasGroup;

// A gradient made by one context serves any other.
const gradients = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;

export function buildShape({ path: view, fill, stroke }: ShapeNode): CanvasNode {
  const path = buildPath(view);
  return {
    type: "shape",
    fill: fill && buildFill(path, fill),
    stroke: stroke && stroke.width > 0 ? { path, style: cssColor(stroke.color), width: stroke.width } : null,
  };
}

export function buildGroup({ transform, clip, opacity }: GroupNode, children: CanvasNode[]): CanvasNode {
  return { type: "group", children, transform, clip: clip && buildPath(clip), opacity };
}

function buildPath({ verbs, points }: PathView): Path2D {
  const path = new Path2D();
  const numbers = readFloats(points);
  let used = 0;
  const next = () => numbers[used++] ?? 0;
  for (const verb of verbs) {
    if (verb === "M") path.moveTo(next(), next());
    else if (verb === "L") path.lineTo(next(), next());
    else if (verb === "Q") path.quadraticCurveTo(next(), next(), next(), next());
    else if (verb === "C") path.bezierCurveTo(next(), next(), next(), next(), next(), next());
    else path.closePath();
  }
  return path;
}

function buildFill(path: Path2D, fill: NonNullable<ShapeNode["fill"]>): Fill {
  if (Array.isArray(fill)) return { path, style: cssColor(fill) };
  if (fill.type === "linear") {
    return { path, style: withStops(gradients.createLinearGradient(...fill.start, ...fill.end), fill.stops) };
  }
  // A canvas cannot transform a gradient alone, so the path goes into the gradient's coordinates.
  const inUnitCircle = new Path2D();
  inUnitCircle.addPath(path, new DOMMatrix(fill.transform).inverse());
  const style = withStops(gradients.createRadialGradient(0, 0, 0, 0, 0, 1), fill.stops);
  return { path: inUnitCircle, style, transform: fill.transform };
}

function withStops(gradient: CanvasGradient, stops: LinearView["stops"]): CanvasGradient {
  for (const [offset, color] of stops) gradient.addColorStop(offset, cssColor(color));
  return gradient;
}

function cssColor([red, green, blue, alpha]: Stroke["color"]): string {
  return `rgb(${red * 255} ${green * 255} ${blue * 255} / ${alpha})`;
}
