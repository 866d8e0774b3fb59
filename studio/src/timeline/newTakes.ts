/** A finished take becomes the selection, so that Delete discards it. */

import { isKeyboardTaken } from "../keys/focus";
import { type ServerState, useServer } from "../server/state";
import { placedClips } from "./placedClips";
import { select } from "./timelineState";

const takeOf = ({ status }: ServerState) => status?.transport.take ?? "";
const isRecording = ({ status }: ServerState) => status?.transport.mode === "recording";

/** Selects each new take, unless the user is typing. Returns the function that unsubscribes. */
export function selectNewTakes(): () => void {
  let awaited = takeOf(useServer.getState());
  return useServer.subscribe((now, before) => {
    if (takeOf(now) && takeOf(now) !== takeOf(before)) awaited = takeOf(now);
    if (!awaited) return;
    const clips = now.view && now.view !== before.view ? placedClips(now.view) : [];
    const clip = clips.find(({ source }) => (source.passes[0] ?? source.take) === awaited)?.clip.id;
    if (clip) awaited = "";
    // The clip comes a moment after the take ends. Until then, Delete must find nothing selected.
    const hasEnded = isRecording(before) && !isRecording(now);
    if ((clip || hasEnded) && !isKeyboardTaken()) select({ clip });
  });
}
