/** A picture's nodes as the objects that a canvas paints. */

import type {
  GroupNode,
  ImageNode,
  LinearView,
  MemberNode,
  MeshedImageNode,
  ModelNode,
  PathView,
  ShapeNode,
  StrokeView,
  ViewNode,
  WarpNode,
  WorldNode,
} from "../protocol";
import { type Bitmap, decodeBitmap } from "./bitmaps";
import { readFloats } from "./floats";
import type { ParentNode } from "./nodeCache";

type Transform = GroupNode["transform"];
type Area = { path: Path2D; rule: CanvasFillRule };
/** A canvas cannot transform a gradient alone, so one with a `transform` is painted under it. */
type CanvasPaint = { style: string | CanvasGradient; transform?: Transform };

export type CanvasStroke = StrokeView & CanvasPaint & { path: Path2D };
export type CanvasShape = { type: "shape"; fill: (Area & CanvasPaint) | null; stroke: CanvasStroke | null };
export type CanvasImage = { type: "image"; bitmap: Bitmap; box: ImageNode["box"] };

export type CanvasMesh = Omit<MeshedImageNode, "image"> & { image: CanvasImage };
export type CanvasWarp = Omit<WarpNode, "mesh"> & { mesh: CanvasMesh };

export type CanvasView = Omit<ViewNode, "model"> & { model: ModelNode };
export type CanvasMember = Omit<MemberNode, "children"> & { model: ModelNode; picture?: CanvasNode };
export type CanvasWorld = Omit<WorldNode, "children"> & { members: CanvasMember[] };

export type CanvasGroup = {
  type: "group";
  children: CanvasNode[];
  transform: Transform;
  clip: Area | null;
  opacity: number;
  mask: CanvasNode | undefined;
  blend: GlobalCompositeOperation;
  isLayer: boolean;
};

export type CanvasNode =
  | CanvasShape
  | CanvasImage
  | CanvasGroup
  | CanvasView
  | ModelNode
  | CanvasMesh
  | CanvasWarp
  | CanvasMember
  | CanvasWorld;

// A gradient made by one context serves any other.
const gradients = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;

const buildImage = (node: ImageNode): CanvasImage => ({
  type: "image",
  bitmap: decodeBitmap(node),
  box: node.box,
});

export function buildShape(node: ShapeNode | ImageNode | ModelNode | MeshedImageNode): CanvasNode {
  if (node.type === "model") return node;
  if (node.type === "image") return buildImage(node);
  if (node.type === "meshed") return { ...node, image: buildImage(node.image) };
  const { fill, stroke } = node;
  const area = buildArea(node.path);
  return {
    type: "shape",
    fill: fill && buildFill(area, buildPaint(fill)),
    stroke: stroke && stroke.width > 0 ? { ...stroke, ...buildPaint(stroke.paint), path: area.path } : null,
  };
}

/** A view's one child is its model, and a warp's is its mesh. */
export function buildGroup(node: ParentNode, children: CanvasNode[]): CanvasNode {
  if (node.type === "view") return { ...node, model: children[0] as ModelNode };
  if (node.type === "warp") return { ...node, mesh: children[0] as CanvasMesh };
  if (node.type === "world") return { ...without(node), members: children as CanvasMember[] };
  if (node.type === "member")
    return { ...without(node), model: children[0] as ModelNode, picture: children[1] };
  const { transform, clip, opacity, has_mask, blend } = node;
  return {
    type: "group",
    children: has_mask ? children.slice(0, -1) : children,
    transform,
    clip: clip && buildArea(clip),
    opacity,
    mask: has_mask ? children.at(-1) : undefined,
    blend: blend === "normal" ? "source-over" : blend === "add" ? "lighter" : blend,
    isLayer: node.is_layer,
  };
}

const without = <Node extends WorldNode | MemberNode>({ children: _, ...rest }: Node) => rest;

function buildArea({ verbs, points, even_odd }: PathView): Area {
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
  return { path, rule: even_odd ? "evenodd" : "nonzero" };
}

function buildFill(area: Area, ink: CanvasPaint): Area & CanvasPaint {
  if (!ink.transform) return { ...area, ...ink };
  const inUnitCircle = new Path2D();
  inUnitCircle.addPath(area.path, new DOMMatrix(ink.transform).inverse());
  return { ...area, ...ink, path: inUnitCircle };
}

function buildPaint(paint: StrokeView["paint"]): CanvasPaint {
  if (Array.isArray(paint)) return { style: cssColor(paint) };
  if (paint.type === "linear") {
    return { style: withStops(gradients.createLinearGradient(...paint.start, ...paint.end), paint.stops) };
  }
  const style = withStops(gradients.createRadialGradient(...paint.focus, 0, 0, 0, 1), paint.stops);
  return { style, transform: paint.transform };
}

function withStops(gradient: CanvasGradient, stops: LinearView["stops"]): CanvasGradient {
  for (const [offset, color] of stops) gradient.addColorStop(offset, cssColor(color));
  return gradient;
}

function cssColor([red, green, blue, alpha]: LinearView["stops"][number][1]): string {
  return `rgb(${red * 255} ${green * 255} ${blue * 255} / ${alpha})`;
}
