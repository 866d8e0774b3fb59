import type { AnyEdit, Capture, Command } from "../protocol";
import { clearErrors, type NoticePlace, notify } from "../ui/noticeBoard";
import { http, messageOf } from "./http";
import { useServer } from "./state";

let queue: Promise<unknown> = Promise.resolve();
let lastQueued: { gesture: string } | null = null;

/** One at a time, since requests that overtook each other would change the show in the wrong order. */
function inTurn(place: NoticePlace, change: () => Promise<void>): Promise<boolean> {
  const counted = queue.then(change).then(
    () => {
      clearErrors(place);
      return true;
    },
    (error) => {
      notify(place, messageOf(error), true);
      return false;
    },
  );
  queue = counted;
  return counted;
}

/** Resolves to whether the edit counted. A refusal is shown at `place`. One gesture is one step to undo. */
export function sendEdit(place: NoticePlace, edit: AnyEdit, gesture = ""): Promise<boolean> {
  const request = { edit, gesture };
  lastQueued = request;
  return inTurn(place, async () => {
    const isOutdated = gesture !== "" && lastQueued !== request && lastQueued?.gesture === gesture;
    if (!isOutdated) await http.edit(request);
  });
}

export const sendCapture = (place: NoticePlace, wanted: Capture) => inTurn(place, () => http.capture(wanted));

/** For a command that needs the edits before it. */
export const sendCommand = (place: NoticePlace, command: Command) =>
  inTurn(place, () => http.command(command));

export const newGesture = () => Math.random().toString(36).slice(2);

/** The server would refuse during a take, and an error should not interrupt a performance. */
function unlessRecording(step: () => Promise<void>): void {
  if (useServer.getState().status?.transport.take) notify("stage", "Undo and Redo wait until the take ends.");
  else inTurn("stage", step);
}

export const undo = () => unlessRecording(http.undo);
export const redo = () => unlessRecording(http.redo);
