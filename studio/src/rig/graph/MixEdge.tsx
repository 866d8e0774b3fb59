import { useRef } from "react";
import type { GraphEdge } from "../../protocol";
import { useFrames } from "../../server/frames";
import { mixKey } from "../../state/rig/mixes";
import { type Rig, select, useRigSelection } from "../../state/rig/rigState";
import { nodeName, strengthOf } from "./graphStrength";

/** From the keyboard, a mix is reached through the list of either of its nodes. */
export function MixEdge({ rig, edge, path }: { rig: Rig; edge: GraphEdge; path: string }) {
  const lit = useRef<SVGPathElement>(null);
  const mix = edge.mix === null ? undefined : rig.parts.mixes[edge.mix];
  const state = useRigSelection(({ selection }) => {
    if (selection?.kind === "mix") return mix && mixKey(mix) === selection.name ? "selected" : "";
    const isEnd = (id: string) =>
      nodeName(id) === selection?.name && id.startsWith("pose:") === (selection.kind === "pose");
    return [edge.source, edge.target].some(isEnd) ? "near" : "";
  });
  useFrames((frame) => lit.current?.style.setProperty("opacity", strengthOf(rig, edge, frame).toFixed(2)));
  return (
    <g
      className="edge"
      data-state={state}
      data-kind={edge.scales ? "scale" : mix ? "mix" : "pose"}
      onPointerDown={() => (mix ? select("mix", mixKey(mix)) : select("pose", nodeName(edge.source)))}
    >
      <title>{`${nodeName(edge.source)} ${edge.scales ? "scales" : "→"} ${nodeName(edge.target)}`}</title>
      <path className="edge-reach" d={path} />
      <path d={path} />
      <path ref={lit} className="edge-lit" d={path} />
    </g>
  );
}
