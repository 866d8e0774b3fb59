/** What can be done to a clip by hand. Each gesture previews itself, and then becomes one edit. */

import type { AnyEdit, ClipView } from "../../protocol";
import { clamp } from "../../ui/numbers";

const SHORTEST_S = 0.05;

/** Where a clip is drawn. `origin_s` is where time 0 of what it plays falls on the timeline. */
export type Placement = {
  layer: string;
  start_s: number;
  end_s: number;
  origin_s: number;
  fade_in_s: number;
  fade_out_s: number;
};

export type ClipGesture = {
  /** The times that travel with the pointer, and so can snap. */
  edges: (from: Placement) => number[];
  preview: (clip: ClipView, from: Placement, shift_s: number, layer: string) => Placement;
  edit: (clip: ClipView, from: Placement, to: Placement) => AnyEdit;
};

export const move: ClipGesture = {
  edges: (from) => [from.start_s, from.end_s],
  preview(_, from, wanted_s, layer) {
    const shift_s = Math.max(wanted_s, -from.start_s);
    const [start_s, end_s, origin_s] = [
      from.start_s + shift_s,
      from.end_s + shift_s,
      from.origin_s + shift_s,
    ];
    return { ...from, layer, start_s, end_s, origin_s };
  },
  edit: (clip, from, to) => ({
    edit: "move_clip",
    clip: clip.id,
    start_s: to.start_s,
    layer: to.layer === from.layer ? null : to.layer,
  }),
};

export const trimStart: ClipGesture = {
  edges: (from) => [from.start_s],
  preview(clip, from, shift_s) {
    const latest_s = Math.max(from.end_s - SHORTEST_S, from.start_s);
    return { ...from, start_s: clamp(from.start_s + shift_s, Math.max(clip.earliest_s, 0), latest_s) };
  },
  edit: (clip, _, to) => ({ edit: "trim_clip", clip: clip.id, start_s: to.start_s }),
};

export const trimEnd: ClipGesture = {
  edges: (from) => [from.end_s],
  preview(clip, from, shift_s) {
    return { ...from, end_s: clamp(from.end_s + shift_s, from.start_s + SHORTEST_S, clip.latest_s) };
  },
  edit: (clip, _, to) => ({ edit: "trim_clip", clip: clip.id, end_s: to.end_s }),
};

/** The end moves, and the clip plays the same part in more or less time. */
export const retime: ClipGesture = {
  edges: (from) => [from.end_s],
  preview: (_, from, shift_s) => ({
    ...from,
    end_s: Math.max(from.end_s + shift_s, from.start_s + SHORTEST_S),
  }),
  edit: (clip, _, to) => ({ edit: "retime_clip", clip: clip.id, end_s: to.end_s }),
};

export const fadeIn: ClipGesture = {
  edges: (from) => [from.start_s + from.fade_in_s],
  preview(_, from, shift_s) {
    const room_s = Math.max(from.end_s - from.start_s - from.fade_out_s, 0);
    return { ...from, fade_in_s: clamp(from.fade_in_s + shift_s, 0, room_s) };
  },
  edit: (clip, _, to) => ({ edit: "change_clip", clip: clip.id, fade_in_s: to.fade_in_s }),
};

export const fadeOut: ClipGesture = {
  edges: (from) => [from.end_s - from.fade_out_s],
  preview(_, from, shift_s) {
    const room_s = Math.max(from.end_s - from.start_s - from.fade_in_s, 0);
    return { ...from, fade_out_s: clamp(from.fade_out_s - shift_s, 0, room_s) };
  },
  edit: (clip, _, to) => ({ edit: "change_clip", clip: clip.id, fade_out_s: to.fade_out_s }),
};
