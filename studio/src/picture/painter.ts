import type { PictureUpdate } from "../protocol";
import type { CanvasGroup, CanvasImage, CanvasNode, CanvasShape, CanvasStroke } from "./canvasNodes";
import { paintView } from "./views";
import { paintWarp } from "./warps";

type Context = CanvasRenderingContext2D;

const spareCanvases: Context[] = [];

/** Centres `box` on the canvas, as large as it goes, and paints nothing outside it. */
export function paintPicture(context: Context, root: CanvasNode, box: PictureUpdate["box"]): void {
  const { width, height } = context.canvas;
  const [left, top, right, bottom] = box;
  const scale = Math.min(width / (right - left), height / (bottom - top));
  context.clearRect(0, 0, width, height);
  context.save();
  context.translate((width - scale * (left + right)) / 2, (height - scale * (top + bottom)) / 2);
  context.scale(scale, scale);
  context.beginPath();
  context.rect(left, top, right - left, bottom - top);
  context.clip();
  paintNode(context, root);
  context.restore();
}

function paintNode(context: Context, node: CanvasNode): void {
  if (node.type === "shape") paintShape(context, node);
  else if (node.type === "image") paintImage(context, node);
  else if (node.type === "warp") paintWarp(context, node);
  else if (node.type === "view" || node.type === "world") paintView(context, node, paintNode);
  else if (node.type === "group" && node.opacity > 0) paintGroup(context, node);
}

function paintShape(context: Context, { fill, stroke }: CanvasShape): void {
  if (fill) {
    context.save();
    if (fill.transform) context.transform(...fill.transform);
    context.fillStyle = fill.style;
    context.fill(fill.path, fill.rule);
    context.restore();
  }
  if (!stroke) return;
  const { transform } = stroke;
  if (!transform) paintStroke(context, stroke);
  else
    paintOffscreen(context, 1, "source-over", (offscreen) => paintRadialStroke(offscreen, stroke, transform));
}

function paintStroke(context: Context, stroke: CanvasStroke): void {
  context.lineCap = stroke.cap;
  context.lineJoin = stroke.join;
  context.miterLimit = stroke.miter_limit;
  context.setLineDash(stroke.dashes);
  context.lineDashOffset = stroke.dash_offset;
  context.strokeStyle = stroke.style;
  context.lineWidth = stroke.width;
  context.stroke(stroke.path);
}

/** The gradient's transform would squash the pen too, so the line is drawn first and then filled over. */
function paintRadialStroke(
  offscreen: Context,
  stroke: CanvasStroke,
  transform: CanvasGroup["transform"],
): void {
  paintStroke(offscreen, { ...stroke, style: "black" });
  offscreen.transform(...transform);
  const [whole, inUnitCircle] = [new Path2D(), new Path2D()];
  whole.rect(0, 0, offscreen.canvas.width, offscreen.canvas.height);
  inUnitCircle.addPath(whole, offscreen.getTransform().inverse());
  offscreen.globalCompositeOperation = "source-in";
  offscreen.fillStyle = stroke.style;
  offscreen.fill(inUnitCircle);
}

function paintImage(context: Context, { bitmap, box: [left, top, right, bottom] }: CanvasImage): void {
  context.imageSmoothingQuality = "high";
  if (bitmap.decoded) context.drawImage(bitmap.decoded, left, top, right - left, bottom - top);
}

function paintGroup(context: Context, group: CanvasGroup): void {
  context.save();
  context.transform(...group.transform);
  if (group.clip) context.clip(group.clip.path, group.clip.rule);
  const paintChildren = (on: Context) => {
    for (const child of group.children) paintNode(on, child);
    const { mask } = group;
    if (mask) paintOffscreen(on, 1, "destination-in", (sheet) => paintNode(sheet, mask));
  };
  if (group.isLayer) paintOffscreen(context, group.opacity, group.blend, paintChildren);
  else paintChildren(context);
  context.restore();
}

/** Paints on an offscreen canvas and then copies that, so that overlapping parts fade and blend as one. */
function paintOffscreen(
  context: Context,
  opacity: number,
  blend: GlobalCompositeOperation,
  paint: (offscreen: Context) => void,
): void {
  const { width, height } = context.canvas;
  const offscreen = spareCanvases.pop() ?? (document.createElement("canvas").getContext("2d") as Context);
  if (offscreen.canvas.width !== width || offscreen.canvas.height !== height) {
    Object.assign(offscreen.canvas, { width, height });
  }
  offscreen.clearRect(0, 0, width, height);
  offscreen.save();
  offscreen.setTransform(context.getTransform());
  paint(offscreen);
  offscreen.restore();
  context.save();
  context.resetTransform();
  context.globalAlpha = opacity;
  context.globalCompositeOperation = blend;
  context.drawImage(offscreen.canvas, 0, 0);
  context.restore();
  spareCanvases.push(offscreen);
}
