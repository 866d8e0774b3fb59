/** Carries out clip gestures, from the pointer and from the keyboard. */

import type { KeyboardEvent, PointerEvent } from "react";
import type { ShowView } from "../../protocol";
import { sendEdit } from "../../server/edits";
import { playheadSeconds } from "../../server/playhead";
import { useServer } from "../../server/state";
import { followDrag } from "../../ui/drag";
import { clamp } from "../../ui/numbers";
import { layersTopFirst, type PlacedClip, snapTargets } from "../placedClips";
import { noSnap, SNAP_PX, snapTo } from "../snapping";
import { type Draft, LANE_PX, select, useTimeline } from "../timelineState";
import { timeAt } from "../timeScale";
import { type ClipGesture, move, trimEnd, trimStart } from "./clipGestures";

const ARROW_S = 0.1;
const SHIFT_ARROW_S = 1;
const SHOW_WAIT_MS = 1000;

function layerBeside(view: ShowView, layer: string, lanesDown: number): string {
  const names = layersTopFirst(view).map(({ name }) => name);
  return names[clamp(names.indexOf(layer) + lanesDown, 0, names.length - 1)] ?? layer;
}

/** Sends the edit. The draft stays until the new view arrives, or the clip would flick back meanwhile. */
async function commit(gesture: ClipGesture, { clip }: PlacedClip, from: Draft["placement"], draft: Draft) {
  const sent = { ...draft, snapped_s: null };
  useTimeline.setState({ draft: sent });
  const { revision } = useServer.getState().view ?? {};
  const wasApplied = await sendEdit("timeline", gesture.edit(clip, from, draft.placement));

  function dropDraft() {
    unsubscribe();
    if (useTimeline.getState().draft === sent) useTimeline.setState({ draft: null });
  }
  const unsubscribe = useServer.subscribe(({ view }) => view?.revision !== revision && dropDraft());
  if (wasApplied && useServer.getState().view?.revision === revision) setTimeout(dropDraft, SHOW_WAIT_MS);
  else dropDraft();
}

/** `placed` is the clip as it is drawn, with any draft. */
export function dragClip(
  press: PointerEvent,
  gesture: ClipGesture,
  placed: PlacedClip,
  view: ShowView,
): void {
  if (press.button !== 0) return;
  press.stopPropagation();
  const { clip, placement: from } = placed;
  select({ clip: clip.id });
  const range_s = useServer.getState().status?.transport.range_s ?? [];
  const targets_s = [playheadSeconds(), ...range_s, ...snapTargets(view, clip.id)];
  const pressed_s = timeAt(useTimeline.getState().scale, press.clientX);
  let draft: Draft | null = null;

  followDrag(press, {
    move(pointer) {
      const { scale } = useTimeline.getState();
      const snap = pointer.altKey ? noSnap : snapTo(targets_s, SNAP_PX / scale.px_per_s, view.show.rate_hz);
      const { shift_s, snapped_s } = snap(gesture.edges(from), timeAt(scale, pointer.clientX) - pressed_s);
      const layer = layerBeside(view, from.layer, Math.round((pointer.clientY - press.clientY) / LANE_PX));
      draft = { clip: clip.id, placement: gesture.preview(clip, from, shift_s, layer), snapped_s };
      useTimeline.setState({ draft });
    },
    end(outcome) {
      if (outcome === "cancelled") useTimeline.setState({ draft: null });
      else if (draft) commit(gesture, placed, from, draft);
    },
  });
}

export function pressKeyOnClip(event: KeyboardEvent, placed: PlacedClip, view: ShowView): void {
  const { clip, placement: from } = placed;
  const stride_s = event.shiftKey ? SHIFT_ARROW_S : ARROW_S;
  const byKey: Record<string, [gesture: ClipGesture, shift_s: number, lanesDown: number]> = {
    ArrowLeft: [move, -stride_s, 0],
    ArrowRight: [move, stride_s, 0],
    ArrowUp: [move, 0, -1],
    ArrowDown: [move, 0, 1],
    "[": [trimStart, playheadSeconds() - from.start_s, 0],
    "]": [trimEnd, playheadSeconds() - from.end_s, 0],
  };
  const chosen = byKey[event.key];
  if (!chosen) return;
  event.preventDefault();
  const [gesture, shift_s, lanesDown] = chosen;
  const placement = gesture.preview(clip, from, shift_s, layerBeside(view, from.layer, lanesDown));
  commit(gesture, placed, from, { clip: clip.id, placement, snapped_s: null });
}
