import type { Picture } from "../protocol";
import type { CanvasGroup, CanvasNode, CanvasShape } from "./canvasNodes";

type Context = CanvasRenderingContext2D;

const spareSheets: Context[] = [];

/** Centres `box` on the canvas, as large as it goes, and paints nothing outside it. */
export function paintPicture(context: Context, root: CanvasNode, box: Picture["box"]): void {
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
  else if (node.opacity > 0) paintGroup(context, node);
}

function paintShape(context: Context, { fill, stroke }: CanvasShape): void {
  if (fill) {
    context.save();
    if (fill.transform) context.transform(...fill.transform);
    context.fillStyle = fill.style;
    context.fill(fill.path);
    context.restore();
  }
  if (stroke) {
    context.lineCap = context.lineJoin = "round";
    context.strokeStyle = stroke.style;
    context.lineWidth = stroke.width;
    context.stroke(stroke.path);
  }
}

function paintGroup(context: Context, group: CanvasGroup): void {
  context.save();
  context.transform(...group.transform);
  if (group.clip) context.clip(group.clip);
  if (group.opacity < 1) paintFaded(context, group);
  else for (const child of group.children) paintNode(context, child);
  context.restore();
}

/** On a sheet of their own, so that overlapping children fade as one. */
function paintFaded(context: Context, { children, opacity }: CanvasGroup): void {
  const { width, height } = context.canvas;
  const sheet = spareSheets.pop() ?? (document.createElement("canvas").getContext("2d") as Context);
  if (sheet.canvas.width !== width || sheet.canvas.height !== height) {
    Object.assign(sheet.canvas, { width, height });
  }
  sheet.resetTransform();
  sheet.clearRect(0, 0, width, height);
  sheet.setTransform(context.getTransform());
  for (const child of children) paintNode(sheet, child);
  context.resetTransform();
  context.globalAlpha = opacity;
  context.drawImage(sheet.canvas, 0, 0);
  spareSheets.push(sheet);
}
