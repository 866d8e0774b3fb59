import type { AnyEdit, Capture, Command } from "../protocol";
import { clearErrors, type NoticePlace, notify } from "../ui/noticeStore";
import { http, messageOf } from "./http";
import { useServer } from "./state";

let queue: Promise<unknown> = Promise.resolve();
let lastQueued: { gesture: string } | null = null;

/** Queues a request, so that changes reach the show in order. Resolves to whether it succeeded. */
function enqueue(place: NoticePlace, change: () => Promise<void>): Promise<boolean> {
  const result = queue.then(change).then(
    () => {
      clearErrors(place);
      return true;
    },
    (error) => {
      notify(place, messageOf(error), true);
      return false;
    },
  );
  queue = result;
  return result;
}

/** Resolves to whether it was applied. A refusal is shown at `place`. One gesture is one step to undo. */
export function sendEdit(place: NoticePlace, edit: AnyEdit, gesture = ""): Promise<boolean> {
  const request = { edit, gesture };
  lastQueued = request;
  return enqueue(place, async () => {
    const isOutdated = gesture !== "" && lastQueued !== request && lastQueued?.gesture === gesture;
    if (!isOutdated) await http.edit(request);
  });
}

export const sendCapture = (place: NoticePlace, wanted: Capture) =>
  enqueue(place, () => http.capture(wanted));

/** Sends a command after all the edits that are queued. */
export const sendCommand = (place: NoticePlace, command: Command) =>
  enqueue(place, () => http.command(command));

export const newGesture = () => Math.random().toString(36).slice(2);

/** Runs Undo or Redo, or during a take, shows a notice in place of the server's error. */
function unlessRecording(step: () => Promise<void>): void {
  if (useServer.getState().status?.transport.take) notify("stage", "Undo and Redo wait until the take ends.");
  else enqueue("stage", step);
}

export const undo = () => unlessRecording(http.undo);
export const redo = () => unlessRecording(http.redo);
