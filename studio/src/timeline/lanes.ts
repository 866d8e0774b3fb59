import type { Clip, ClipView, Layer, ShowView } from "../protocol";
import type { Placement } from "./clipGestures";

export type PlacedClip = { clip: ClipView; source: Clip; placement: Placement; isHeard: boolean };

/** A later layer plays over an earlier one, so it is shown above it. */
export const layersTopFirst = (view: ShowView): Layer[] => view.show.timeline.layers.toReversed();

/** In the order of their ids, so that a clip's element keeps its place, and the focus, across layers. */
export function placedClips(view: ShowView): PlacedClip[] {
  const { layers } = view.show.timeline;
  const anySolo = layers.some((layer) => layer.solo);
  const clips = new Map(view.clips.map((clip) => [clip.id, clip]));
  const placed = layers.flatMap((layer) =>
    layer.clips.flatMap((source) => {
      const clip = clips.get(source.id);
      if (!clip) return [];
      const placement = {
        layer: layer.name,
        start_s: clip.start_s,
        end_s: clip.start_s + clip.length_s,
        origin_s: clip.start_s - source.offset_s / source.speed,
      };
      return { clip, source, placement, isHeard: !layer.mute && layer.solo === anySolo };
    }),
  );
  return placed.sort((a, b) => a.clip.id - b.clip.id);
}

export function clipEdges(view: ShowView, exceptClip?: number): number[] {
  const others = view.clips.filter((clip) => clip.id !== exceptClip);
  return others.flatMap((clip) => [clip.start_s, clip.start_s + clip.length_s]);
}
