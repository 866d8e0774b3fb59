/** Paints a View with three.js. src/marotte/film/gl/painter.py makes the same passes. */

import { DoubleSide, PlaneGeometry, WebGLRenderTarget } from "three";
import type { CanvasView } from "./canvasNodes";
import type { Device } from "./device";
import { readFloats } from "./floats";
import type { Pass } from "./materials";

const CAST_PX = 256;
const BLURRED_PX = 128;

export class ViewPainter {
  private readonly square = new PlaneGeometry(2, 2);
  private readonly cast = new WebGLRenderTarget(CAST_PX, CAST_PX);
  private readonly across = new WebGLRenderTarget(BLURRED_PX, BLURRED_PX, { depthBuffer: false });
  private readonly blurred = this.across.clone();

  constructor(private readonly device: Device) {}

  /** `transform` is from the camera's x and y to pixels. */
  paint(view: CanvasView, transform: DOMMatrix, width: number, height: number): void {
    const { device } = this;
    const { renderer } = device;
    const [model, weights, tints] = [device.model(view.model), readFloats(view.weights), new Map(view.tints)];
    const isMirrored = device.begin(view.uniforms, [view.skinning], transform, width, height);
    for (const mesh of model.meshes.values()) mesh.morph(weights);
    const draw = (index: number, pass: Pass, isFlipped: boolean) => {
      const words = view.is_toon && pass === "surface" ? ["TOON"] : [];
      device.drawMesh(
        model,
        index,
        pass,
        words,
        tints.get(index) ?? {},
        isFlipped !== view.mirrored.includes(index),
      );
    };

    if (view.has_shadow) {
      renderer.setRenderTarget(this.cast);
      renderer.clear();
      for (const [index, mesh] of model.meshes) if (mesh.view.defined.cast) draw(index, "cast", false);
      renderer.setRenderTarget(this.across);
      this.drawSquare("blur", { image: this.cast.texture, way: [1, 0] });
      renderer.setRenderTarget(this.blurred);
      this.drawSquare("blur", { image: this.across.texture, way: [0, 1] });
    }
    device.clearCanvas();
    if (view.has_shadow) this.drawSquare("shadow", { image: this.blurred.texture });
    for (const [index, pass] of view.layers) draw(index, pass, isMirrored);
  }

  private drawSquare(pass: Pass, uniforms: Record<string, unknown>): void {
    this.device.draw(this.square, this.device.materials.get(pass, DoubleSide), uniforms);
  }
}
