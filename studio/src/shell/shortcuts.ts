import { chordOf } from "../keys/chords";
import { isKeyboardTaken, isTypingText } from "../keys/focus";
import { redo, undo } from "../server/edits";
import { useServer } from "../server/state";
import { openDialog } from "../state/shellState";
import { addMarker, keyChannels, removeSelected, splitAtPlayhead } from "../timeline/editing";
import {
  goToEnd,
  goToStart,
  isCountingOrRecording,
  toggleLoop,
  togglePlay,
  toggleRecord,
} from "../timeline/transport/transport";
import { stop } from "../widgets/stop";

let isInTimeline = false;

function notePanel({ target }: Event): void {
  isInTimeline = target instanceof Element && target.closest(".timeline") !== null;
}

/** Removes the selection only if the timeline was last used, since a clip stays selected elsewhere. */
function removeInTimeline(): void {
  if (isInTimeline) removeSelected();
}

/** None is a plain letter, digit or arrow, since those belong to the puppets. */
export const SHORTCUTS: { label: string; chords: string[]; run: () => void }[] = [
  { label: "Play or pause", chords: ["Space"], run: togglePlay },
  { label: "Record", chords: ["Shift+R"], run: toggleRecord },
  { label: "Go to start", chords: ["Home"], run: goToStart },
  { label: "Go to end", chords: ["End"], run: goToEnd },
  { label: "Loop", chords: ["Shift+L"], run: toggleLoop },
  { label: "Split at the playhead", chords: ["Ctrl+K"], run: splitAtPlayhead },
  { label: "Key what is touched", chords: ["Shift+K"], run: () => keyChannels() },
  { label: "Add a marker", chords: ["Shift+M"], run: addMarker },
  { label: "Remove selection", chords: ["Delete", "Backspace"], run: removeInTimeline },
  { label: "Undo", chords: ["Ctrl+Z"], run: undo },
  { label: "Redo", chords: ["Ctrl+Shift+Z", "Ctrl+Y"], run: redo },
  { label: "Export", chords: ["Ctrl+E"], run: () => openDialog("export") },
  { label: "Shortcuts", chords: ["?"], run: () => openDialog("shortcuts") },
];

function runShortcut(event: KeyboardEvent): void {
  if (event.defaultPrevented || isKeyboardTaken()) return;
  const chord = chordOf(event);
  if (chord === "Space" && document.activeElement?.matches("button:not(.clip, .marker, .key-point), summary"))
    return;
  const shortcut = SHORTCUTS.find(({ chords }) => chords.includes(chord));
  if (!shortcut) return;
  event.preventDefault();
  if (!event.repeat) shortcut.run();
}

function stopOnEscape(event: KeyboardEvent): void {
  if (event.key === "Escape" && useServer.getState().status?.power) stop();
}

let isSpaceEndingTake = false;

/** Space ends a take wherever the focus is, except in text. That press then works no button. */
function endTakeOnSpace(event: KeyboardEvent): void {
  if (event.code !== "Space") return;
  if (event.type === "keydown" && !event.repeat) {
    isSpaceEndingTake = isCountingOrRecording(useServer.getState().status?.transport.mode) && !isTypingText();
    if (isSpaceEndingTake) togglePlay();
  }
  if (!isSpaceEndingTake) return;
  event.preventDefault();
  event.stopPropagation();
}

export function listenForShortcuts(signal: AbortSignal): void {
  // Captured, so that no field or dialog can keep them.
  window.addEventListener("keydown", stopOnEscape, { signal, capture: true });
  window.addEventListener("keydown", endTakeOnSpace, { signal, capture: true });
  window.addEventListener("keyup", endTakeOnSpace, { signal, capture: true });
  window.addEventListener("keydown", runShortcut, { signal });
  window.addEventListener("pointerdown", notePanel, { signal, capture: true });
  window.addEventListener("focusin", notePanel, { signal });
}
