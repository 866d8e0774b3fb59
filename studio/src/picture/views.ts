/** Paints views and worlds onto 2D canvases. One WebGL painter, loaded when it is first needed, serves them all. */

import { repaintAll } from "./bitmaps";
import type { CanvasView, CanvasWorld } from "./canvasNodes";
import type { GlPainter } from "./glPainter";
import type { NodePainter } from "./worldPainter";

type Context = CanvasRenderingContext2D;
type Box = NonNullable<CanvasView["box"]>;

const LONGEST_SIDE_PX = 2048;
const QUICK_MS = 12;
const LONGEST_REST_MS = 500;
const RESTART_MS = 300;
const RETRY_MS = 10_000;

let painter: GlPainter | "wanted" | "starting" | "failed" = "wanted";
let spent_ms = 0;

/** How long to wait before the next picture. With no graphics card, painting would leave no time for input. */
export function takePaintDelay_ms(): number {
  const wait_ms = spent_ms > QUICK_MS ? spent_ms : 0;
  spent_ms = 0;
  return Math.min(wait_ms, LONGEST_REST_MS);
}

export function countPaintTime(time_ms: number): void {
  spent_ms += time_ms;
}

export function paintView(context: Context, view: CanvasView | CanvasWorld, paintNode: NodePainter): void {
  if (!view.box) return;
  if (painter === "wanted") void start();
  const began_ms = performance.now();
  const transform = context.getTransform();
  const [left, top, right, bottom] = coveredPixels(context, transform, view.box);
  context.save();
  context.resetTransform();
  if (painter === "failed") explain(context, [left, top, right, bottom]);
  for (let y = top; y < bottom && typeof painter === "object"; y += LONGEST_SIDE_PX) {
    for (let x = left; x < right; x += LONGEST_SIDE_PX) {
      const [width, height] = [Math.min(LONGEST_SIDE_PX, right - x), Math.min(LONGEST_SIDE_PX, bottom - y)];
      const offscreen = painter.paint(
        view,
        new DOMMatrix().translate(-x, -y).multiply(transform),
        [width, height],
        paintNode,
      );
      context.drawImage(offscreen, 0, offscreen.height - height, width, height, x, y, width, height);
    }
  }
  context.restore();
  countPaintTime(performance.now() - began_ms);
}

async function start(): Promise<void> {
  painter = "starting";
  try {
    const { GlPainter } = await import("./glPainter");
    painter = new GlPainter(() => restart("starting", RESTART_MS));
  } catch (error) {
    console.warn(error);
    restart("failed", RETRY_MS);
  }
  repaintAll();
}

/** Makes a new painter after a delay, since a browser need never restore a lost context. */
function restart(meanwhile: "starting" | "failed", delay_ms: number): void {
  painter = meanwhile;
  setTimeout(() => void start(), delay_ms);
}

export function coveredPixels(
  { canvas }: Context,
  transform: DOMMatrix,
  [left, top, right, bottom]: Box,
): Box {
  const corners = [left, right].flatMap((x) => [top, bottom].map((y) => transform.transformPoint({ x, y })));
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  return [
    Math.max(Math.floor(Math.min(...xs)), 0),
    Math.max(Math.floor(Math.min(...ys)), 0),
    Math.min(Math.ceil(Math.max(...xs)), canvas.width),
    Math.min(Math.ceil(Math.max(...ys)), canvas.height),
  ];
}

function explain(context: Context, [left, top, right, bottom]: Box): void {
  context.font = `${14 * devicePixelRatio}px system-ui, sans-serif`;
  context.textAlign = "center";
  context.fillStyle = "#888";
  context.fillText("3D puppets need WebGL 2, which did not start.", (left + right) / 2, (top + bottom) / 2);
}
