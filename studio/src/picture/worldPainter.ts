/** Carries out a world's passes with three.js. src/marotte/film/gl/world_painter.py does the same. */

import {
  CanvasTexture,
  DepthTexture,
  LessEqualCompare,
  LinearFilter,
  RedFormat,
  type Texture,
  WebGLRenderTarget,
} from "three";
import { decodedSoFar } from "./bitmaps";
import type { CanvasMember, CanvasNode, CanvasWorld } from "./canvasNodes";
import type { Device } from "./device";
import { readFloats } from "./floats";
import type { Pass } from "./materials";

export type NodePainter = (context: CanvasRenderingContext2D, node: CanvasNode) => void;
type PaintedCard = { picture: CanvasNode; key: string; texture: CanvasTexture<HTMLCanvasElement> };

const LEAST_CARD_PX = 16;
const LONGEST_CARD_PX = 2048;
const BYTES_A_NODE = 48;
const SHADOW_SAMPLERS = ["shadowA", "shadowB"];

export class WorldPainter {
  private readonly shadowMaps: WebGLRenderTarget[] = [];
  private cards = new Map<number, PaintedCard>(); // Of the last picture, by member.

  constructor(private readonly device: Device) {}

  /** `transform` is from the camera's x and y to pixels. */
  paint(
    world: CanvasWorld,
    transform: DOMMatrix,
    width: number,
    height: number,
    paintNode: NodePainter,
  ): void {
    const { device } = this;
    const { members } = world;
    this.paintCards(world, Math.hypot(transform.a, transform.b), paintNode);
    const rows = members.map((member) => member.skinning);
    const isMirrored = device.begin(world.uniforms, rows, transform, width, height);
    let nodes = 0;
    const ready = members.map((member) => {
      const firstNode = nodes;
      nodes += member.skinning.length / BYTES_A_NODE;
      const [model, weights, tints] = [
        device.model(member.model),
        readFloats(member.weights),
        new Map(member.tints),
      ];
      return { member, model, weights, tints, standing: [firstNode, member.scale] };
    });
    const draw = (number: number, index: number, pass: Pass, own: Record<string, unknown>) => {
      const { member, model, weights, tints, standing } = ready[number] as (typeof ready)[number];
      model.meshes.get(index)?.morph(weights);
      const image = this.cards.get(number)?.texture;
      const words = pass === "lit" ? [...world.words, ...member.words] : [];
      const uniforms = { ...tints.get(index), standing, ...own, ...(image && { image }) };
      device.drawMesh(model, index, pass, words, uniforms, isMirrored !== member.mirrored.includes(index));
    };

    for (const [light, shadowing] of world.shadows.entries()) {
      const map = this.shadowMap(light, world.shadow_px);
      device.renderer.setRenderTarget(map);
      device.renderer.clear(false);
      for (const number of world.casters) {
        for (const [index, mesh] of ready[number]?.model.meshes ?? []) {
          if (mesh.view.defined.depth) draw(number, index, "depth", { shadowing });
        }
      }
      device.materials.setUniforms({ [SHADOW_SAMPLERS[light] as string]: map.depthTexture as Texture });
    }
    device.clearCanvas();
    for (const [number, index, pass, faded] of world.draws) draw(number, index, pass, { faded });
  }

  private shadowMap(light: number, side_px: number): WebGLRenderTarget {
    this.shadowMaps[light] ??= new WebGLRenderTarget(side_px, side_px, {
      format: RedFormat,
      depthTexture: Object.assign(new DepthTexture(side_px, side_px), {
        compareFunction: LessEqualCompare,
        magFilter: LinearFilter,
        minFilter: LinearFilter,
      }),
    });
    return this.shadowMaps[light];
  }

  private paintCards({ cards, members }: CanvasWorld, pxPerMetre: number, paintNode: NodePainter): void {
    const had = this.cards;
    this.cards = new Map();
    for (const [number, ...size_m] of cards) {
      const { picture, card_box } = members[number] as CanvasMember;
      if (!picture || !card_box) continue;
      const [width = 0, height = 0] = size_m.map((side) =>
        Math.floor(Math.min(Math.max(pxPerMetre * side, LEAST_CARD_PX), LONGEST_CARD_PX)),
      );
      const key = [width, height, ...card_box, decodedSoFar()].join();
      const old = had.get(number);
      const fits = old?.texture.image.width === width && old.texture.image.height === height;
      const texture = fits ? old.texture : newTexture(width, height);
      if (fits) had.delete(number);
      this.cards.set(number, { picture, key, texture });
      if (fits && old.picture === picture && old.key === key) continue;
      const [left, top, right, bottom] = card_box;
      const context = texture.image.getContext("2d") as CanvasRenderingContext2D;
      context.reset();
      context.scale(width / (right - left), height / (bottom - top));
      context.translate(-left, -top);
      paintNode(context, picture);
      texture.needsUpdate = true;
    }
    for (const { texture } of had.values()) texture.dispose();
  }
}

function newTexture(width: number, height: number): CanvasTexture<HTMLCanvasElement> {
  const texture = new CanvasTexture(Object.assign(document.createElement("canvas"), { width, height }));
  return Object.assign(texture, {
    flipY: false,
    premultiplyAlpha: true,
    generateMipmaps: false,
    minFilter: LinearFilter,
  });
}
