import { useRef } from "react";
import { useDecodedCount } from "../picture/bitmaps";
import type { CanvasNode } from "../picture/canvasNodes";
import { paintPicture } from "../picture/painter";
import { useFrames } from "../server/frames";
import { useSize } from "../ui/useSize";

/** Fills its parent with the live picture, on a transparent ground. */
export function PictureCanvas() {
  const canvas = useRef<HTMLCanvasElement>(null);
  const painted = useRef<{ root: CanvasNode; framing: string }>(null);
  const { width_px, height_px } = useSize(canvas);
  const decodedCount = useDecodedCount();

  useFrames(({ root, box }) => {
    const context = canvas.current?.getContext("2d");
    const width = Math.round(width_px * devicePixelRatio);
    const height = Math.round(height_px * devicePixelRatio);
    if (!context || width === 0 || height === 0) return;
    const framing = [width, height, decodedCount, ...box].join();
    if (painted.current?.framing !== framing) Object.assign(context.canvas, { width, height });
    else if (painted.current.root === root) return;
    painted.current = { root, framing };
    paintPicture(context, root, box);
  });

  return <canvas ref={canvas} className="picture" role="img" aria-label="Picture" />;
}
