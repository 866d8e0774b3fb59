/** All that needs three.js, which is loaded only when a picture has something in 3D. */

import type { CanvasView, CanvasWorld } from "./canvasNodes";
import { Device } from "./device";
import { ViewPainter } from "./viewPainter";
import { type NodePainter, WorldPainter } from "./worldPainter";

export class GlPainter {
  private readonly device: Device;
  private readonly views: ViewPainter;
  private readonly worlds: WorldPainter;

  constructor(onLost: () => void) {
    this.device = new Device(onLost);
    this.views = new ViewPainter(this.device);
    this.worlds = new WorldPainter(this.device);
  }

  /** Paints into the bottom left of the returned canvas. `transform` is from camera x and y to pixels. */
  paint(
    node: CanvasView | CanvasWorld,
    transform: DOMMatrix,
    [width, height]: [number, number],
    paintNode: NodePainter,
  ): HTMLCanvasElement {
    const { renderer } = this.device;
    if (renderer.getContext().isContextLost()) return renderer.domElement;
    if (node.type === "view") this.views.paint(node, transform, width, height);
    else this.worlds.paint(node, transform, width, height, paintNode);
    return renderer.domElement;
  }
}
