/** The shaders that paint films, as three.js materials that share one set of uniforms. */

import { GLSL3, type IUniform, NoBlending, NormalBlending, RawShaderMaterial, type Side } from "three";
import type { MeshView } from "../protocol";

export type Pass = "surface" | "lit" | "ink" | "cast" | "depth" | "blur" | "shadow";

const FOLDER = "../../../src/marotte/film/gl/shaders/";
const SOURCES = import.meta.glob<string>("../../../src/marotte/film/gl/shaders/*", {
  query: "?raw",
  import: "default",
  eager: true,
});
const UNIFORMS = [
  "placing camera axes eye ground measures way skinning standing faded",
  "lights lightCount sky bounce haze distances shadowing shadowings shadowTexels shadowA shadowB",
  "substance rimColor rim matcap normalImage metalImage matcapImage",
  "color finish emissive mapping mirrors outline shade ramp ink image shadeImage emissiveImage",
].flatMap((names) => names.split(" "));

type Blending = Pick<MeshView, "is_blended" | "writes_depth">;

export class Materials {
  private readonly uniforms = Object.fromEntries(
    UNIFORMS.map((name): [string, IUniform] => [name, { value: null }]),
  );
  private readonly made = new Map<string, RawShaderMaterial>();

  setUniforms(values: Record<string, unknown>): void {
    for (const [name, value] of Object.entries(values)) (this.uniforms[name] as IUniform).value = value;
    for (const material of this.made.values()) material.uniformsNeedUpdate = true;
  }

  get(pass: Pass, side: Side, defined: string[] = [], blending?: Blending): RawShaderMaterial {
    const key = [pass, side, ...defined].join();
    const material = this.made.get(key) ?? this.make(pass, side, defined);
    material.blending = blending?.is_blended ? NormalBlending : NoBlending;
    material.transparent = blending?.is_blended ?? false;
    material.depthWrite = blending?.writes_depth ?? true;
    this.made.set(key, material);
    return material;
  }

  private make(pass: Pass, side: Side, defined: string[]): RawShaderMaterial {
    const source = (file: string) => SOURCES[FOLDER + file] as string;
    const isOfMeshes = pass !== "blur" && pass !== "shadow";
    const skinning = isOfMeshes ? source("skinning.glsl") : "";
    const baseColor = isOfMeshes ? source("base_color.glsl") : "";
    return new RawShaderMaterial({
      glslVersion: GLSL3,
      defines: Object.fromEntries(defined.map((word) => [word, 1])),
      vertexShader: source("common.glsl") + skinning + source(`${pass}.vert`),
      fragmentShader: source("common.glsl") + baseColor + source(`${pass}.frag`),
      uniforms: this.uniforms,
      side,
      premultipliedAlpha: true,
      forceSinglePass: true,
      depthTest: isOfMeshes,
    });
  }
}
