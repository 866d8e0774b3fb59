/** The time that edits are made at. The stage's picture may lag far behind it. */

import { create } from "zustand";
import { useServer } from "./state";

const SEEK_TIMEOUT_MS = 5000; // After this, a seek is taken to have been overtaken by another.

type Playhead = {
  picture_s: number;
  /** This page's last seek, until the show is seen to have made it. */
  seek: { time_s: number; sent_ms: number } | null;
  time_s: number;
};

export const usePlayhead = create<Playhead>(() => ({ picture_s: 0, seek: null, time_s: 0 }));

export const playheadSeconds = () => usePlayhead.getState().time_s;

function update(changes: Partial<Playhead>): void {
  const { status, connection } = useServer.getState();
  const { mode = "paused", position_s = 0 } = status?.transport ?? {};
  let { picture_s, seek } = { ...usePlayhead.getState(), ...changes };
  const known_s = Math.max(mode === "paused" ? position_s : picture_s, 0);
  if (seek && !changes.seek) {
    const waited_ms = performance.now() - seek.sent_ms;
    const [past_s, rolled_s] = [known_s - seek.time_s, mode === "paused" ? 0 : waited_ms / 1000];
    const isMade = -1e-6 < past_s && past_s < rolled_s + 1e-6;
    if (isMade || waited_ms > SEEK_TIMEOUT_MS || connection !== "open") seek = null;
  }
  const isSeeking = mode === "paused" || mode === "playing"; // A take cannot be sought in.
  usePlayhead.setState({ picture_s, seek, time_s: seek && isSeeking ? seek.time_s : known_s });
}

export const notePicturePosition = (picture_s: number) => update({ picture_s });

export function noteSeek(time_s: number): void {
  const { rate_hz = 60, transport } = useServer.getState().status ?? {};
  if (transport?.take) return;
  update({ seek: { time_s: Math.round(time_s * rate_hz) / rate_hz, sent_ms: performance.now() } });
}

useServer.subscribe(() => update({}));
