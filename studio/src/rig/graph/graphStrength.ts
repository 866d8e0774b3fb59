import type { GraphEdge } from "../../protocol";
import type { Frame } from "../../server/frames";
import { curveAt } from "../../state/rig/curves";
import { edgeStrength, scaleCurve } from "../../state/rig/mixes";
import type { Rig } from "../../state/rig/rigState";

export const nodeName = (id: string) => id.slice(id.indexOf(":") + 1);

/** How brightly to paint an edge in this frame, from 0 to 1. */
export function strengthOf(rig: Rig, edge: GraphEdge, frame: Frame): number {
  const mix = edge.mix === null ? undefined : rig.parts.mixes[edge.mix];
  if (!mix) return poseStrength(rig, edge.source, frame);
  const name = nodeName(edge.source);
  const { [name]: source, [mix.scale_by]: scaler } = rig.view.channels;
  const factor = scaler ? Math.abs(curveAt(scaleCurve(mix, scaler), frame.values[scaler.index] ?? 0)) : 1;
  if (!source) return 0;
  if (edge.scales) return Math.abs(1 - factor);
  const value = frame.values[source.index] ?? source.rest;
  return factor * edgeStrength(mix, nodeName(edge.target), source, value, name === mix.source_y);
}

export function poseStrength(rig: Rig, id: string, frame: Frame): number {
  const feeding = rig.view.graph.edges.filter((edge) => edge.target === id && !edge.scales);
  return Math.max(0, ...feeding.map((edge) => strengthOf(rig, edge, frame)));
}
