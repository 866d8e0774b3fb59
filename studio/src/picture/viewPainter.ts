/** Paints a View with three.js. src/marotte/film/gl/painter.py makes the same passes. */

import {
  BackSide,
  type BufferGeometry,
  Camera,
  DoubleSide,
  FrontSide,
  type Material,
  Mesh,
  PlaneGeometry,
  WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import type { ModelNode } from "../protocol";
import type { CanvasView } from "./canvasNodes";
import { type GpuMesh, GpuModel } from "./gpuModel";
import { Materials, type Pass } from "./materials";

const CAST_PX = 256;
const BLURRED_PX = 128;
const CANVAS_STEP_PX = 64;
const CLEANUP_MS = 2000;

export class ViewPainter {
  private readonly renderer = new WebGLRenderer({ alpha: true, antialias: true });
  private readonly materials = new Materials();
  private readonly camera = new Camera(); // Unused: the shaders do the projection.
  private readonly square = new PlaneGeometry(2, 2);
  private readonly cast = new WebGLRenderTarget(CAST_PX, CAST_PX);
  private readonly across = new WebGLRenderTarget(BLURRED_PX, BLURRED_PX, { depthBuffer: false });
  private readonly blurred = this.across.clone();
  private readonly models = new Map<ModelNode, GpuModel>();
  private recentUse = { models: new Set<ModelNode>(), width: 0, height: 0 };
  private lastPicture = { models: new Set<ModelNode>(), isDone: true };

  constructor(onLost: () => void) {
    Object.assign(this.renderer, { autoClear: false, sortObjects: false });
    this.renderer.setClearColor(0, 0);
    this.renderer.setSize(CANVAS_STEP_PX, CANVAS_STEP_PX, false);
    const cleanupTimer = setInterval(() => this.freeUnused(), CLEANUP_MS);
    const lose = () => {
      clearInterval(cleanupTimer);
      this.renderer.dispose();
      onLost();
    };
    this.renderer.domElement.addEventListener("webglcontextlost", lose, { once: true });
  }

  /** Paints into the bottom left of the returned canvas. `transform` is from camera x and y to pixels. */
  paint(view: CanvasView, transform: DOMMatrix, width: number, height: number): HTMLCanvasElement {
    const { renderer } = this;
    if (renderer.getContext().isContextLost()) return renderer.domElement;
    const model = this.model(view);
    const { a, b, c, d, e, f } = new DOMMatrix([2 / width, 0, 0, -2 / height, -1, 1]).multiply(transform);
    const placing = [a, b, 0, 0, c, d, 0, 0, 0, 0, 1, 0, e, f, 0, 1];
    this.materials.setUniforms({
      ...view.uniforms,
      placing,
      skinning: model.posed(view.skinning, view.weights),
    });
    this.growCanvas(width, height);
    if (view.has_shadow) this.castShadow(model, view);

    renderer.setRenderTarget(null);
    renderer.setViewport(0, 0, width, height);
    renderer.clear();
    if (view.has_shadow) {
      this.draw(this.square, this.materials.get("shadow", DoubleSide), { image: this.blurred.texture });
    }
    for (const [index, pass] of view.layers) this.drawMesh(model, view, index, pass, a * d > b * c);
    return renderer.domElement;
  }

  private castShadow(model: GpuModel, view: CanvasView): void {
    const { renderer, materials } = this;
    renderer.setRenderTarget(this.cast);
    renderer.clear();
    for (const [index, mesh] of model.meshes) {
      if (mesh.view.defined.cast) this.drawMesh(model, view, index, "cast", false);
    }
    renderer.setRenderTarget(this.across);
    this.draw(this.square, materials.get("blur", DoubleSide), { image: this.cast.texture, way: [1, 0] });
    renderer.setRenderTarget(this.blurred);
    this.draw(this.square, materials.get("blur", DoubleSide), { image: this.across.texture, way: [0, 1] });
  }

  private drawMesh(model: GpuModel, view: CanvasView, index: number, pass: Pass, isMirrored: boolean): void {
    const { geometry, view: mesh } = model.meshes.get(index) as GpuMesh;
    const isClockwise = isMirrored !== view.mirrored.includes(index);
    const [front, back] = isClockwise ? [BackSide, FrontSide] : [FrontSide, BackSide];
    const side = pass === "ink" ? back : mesh.is_culled ? front : DoubleSide;
    const defined = [...(mesh.defined[pass] ?? []), ...(view.is_toon && pass === "surface" ? ["TOON"] : [])];
    const tint = view.tints.find(([tinted]) => tinted === index)?.[1];
    const uniforms = { ...mesh.uniforms, ...tint, ...model.samplers(mesh) };
    this.draw(geometry, this.materials.get(pass, side, defined, mesh), uniforms);
  }

  private draw(geometry: BufferGeometry, material: Material, uniforms: Record<string, unknown>): void {
    this.materials.setUniforms(uniforms);
    this.renderer.render(Object.assign(new Mesh(geometry, material), { frustumCulled: false }), this.camera);
  }

  private model({ model, skinning }: CanvasView): GpuModel {
    const built = this.models.get(model) ?? new GpuModel(model, skinning.length);
    this.models.set(model, built);
    this.recentUse.models.add(model);
    if (this.lastPicture.isDone) {
      this.lastPicture = { models: new Set(), isDone: false };
      queueMicrotask(() => Object.assign(this.lastPicture, { isDone: true }));
    }
    this.lastPicture.models.add(model);
    return built;
  }

  private growCanvas(width: number, height: number): void {
    const { recentUse, renderer } = this;
    const offscreen = renderer.domElement;
    const stepped = (side: number) => Math.ceil(side / CANVAS_STEP_PX) * CANVAS_STEP_PX;
    recentUse.width = Math.max(recentUse.width, stepped(width));
    recentUse.height = Math.max(recentUse.height, stepped(height));
    if (width > offscreen.width || height > offscreen.height)
      renderer.setSize(recentUse.width, recentUse.height, false);
  }

  /** Frees the models that are no longer painted, and shrinks the canvas, which is copied whole. */
  private freeUnused(): void {
    const { models, width, height } = this.recentUse;
    for (const [model, built] of this.models) {
      // Puppets that hold still are not painted again, and their textures are slow to send to the card.
      if (!models.has(model) && !this.lastPicture.models.has(model)) {
        built.dispose();
        this.models.delete(model);
      }
    }
    const offscreen = this.renderer.domElement;
    if (width && width * height < 0.7 * offscreen.width * offscreen.height)
      this.renderer.setSize(width, height, false);
    this.recentUse = { models: new Set(), width: 0, height: 0 };
  }
}
