/** The keys of the open clip. A change shows at once, before the server confirms it. */

import { useEffect } from "react";
import { create } from "zustand";
import type { ClipKeys, KeyView, ShowView } from "../../protocol";
import { sendEdit } from "../../server/edits";
import { http } from "../../server/http";

type KeyState = ClipKeys & { clip: number; track: string; index: number; unsaved: number };

const NO_KEY = -1;
const UNKNOWN_CHANNEL = { minimum: -Infinity, maximum: Infinity, rest: 0, unit: "", choices: [] };

export const useKeys = create<KeyState>(() => ({
  clip: 0,
  tracks: {},
  track: "",
  index: NO_KEY,
  unsaved: 0,
}));

export const chooseTrack = (track: string) => useKeys.setState({ track, index: NO_KEY });
export const selectKey = (index: number) => useKeys.setState({ index });

export function trackChannel(view: ShowView, track: string) {
  const channels = view.puppets.flatMap((puppet) => Object.values(puppet.channels));
  return channels.find(({ name }) => name === track) ?? UNKNOWN_CHANNEL;
}

export function useKeysOf(clip: number, revision: number): KeyState {
  const state = useKeys();
  const settledRevision = state.unsaved === 0 ? revision : null;
  useEffect(() => useKeys.setState({ clip, tracks: {}, index: NO_KEY }), [clip]);
  useEffect(() => {
    if (settledRevision === null) return;
    let isWanted = true;
    http.clipKeys(clip).then(
      ({ tracks }) => {
        if (!isWanted) return;
        useKeys.setState({ tracks });
        if (!Object.hasOwn(tracks, useKeys.getState().track)) chooseTrack(Object.keys(tracks)[0] ?? "");
      },
      () => {}, // The clip has gone, and the editor is about to close.
    );
    return () => {
      isWanted = false;
    };
  }, [clip, settledRevision]);
  return state;
}

/** Puts `key` in the place of `was`. Either may be missing. */
async function replaceKey(was: KeyView | undefined, key: KeyView | undefined, gesture = ""): Promise<void> {
  const { clip, tracks, track, unsaved } = useKeys.getState();
  const others = tracks[track]?.filter((other) => other !== was) ?? [];
  const keys = key ? [...others, key].sort((a, b) => a.time_s - b.time_s) : others;
  useKeys.setState({
    tracks: { ...tracks, [track]: keys },
    index: key ? keys.indexOf(key) : NO_KEY,
    unsaved: unsaved + 1,
  });
  const saved = key && {
    time_s: key.time_s,
    value: key.value,
    hold: key.hold,
    handles: key.is_smooth ? [] : key.handles,
  };
  await sendEdit(
    "timeline",
    { edit: "set_key", clip, channel: track, key: saved ?? null, was_s: was?.time_s },
    gesture,
  );
  useKeys.setState((now) => ({ unsaved: now.unsaved - 1 }));
}

function keyAt(index: number): KeyView | undefined {
  const { tracks, track } = useKeys.getState();
  return tracks[track]?.[index];
}

export const changeKey = (index: number, key: KeyView, gesture = "") =>
  replaceKey(keyAt(index), key, gesture);

export const addKey = (time_s: number, value: number) =>
  replaceKey(undefined, { time_s, value, handles: [0, 0, 0, 0], hold: false, is_smooth: true });

export function removeSelectedKey(): void {
  const key = keyAt(useKeys.getState().index);
  if (key) replaceKey(key, undefined);
}
