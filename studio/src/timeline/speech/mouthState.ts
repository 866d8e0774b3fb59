/** The words and shapes of the open lip sync, and the span that a shape would be put over. */

import { useEffect } from "react";
import { create } from "zustand";
import { isKeyboardTaken } from "../../keys/focus";
import type { ClipSpeech } from "../../protocol";
import { http } from "../../server/http";
import { editTimeline } from "../editing";

export type Span = { start_s: number; end_s: number };

export const useMouths = create<ClipSpeech & { span: Span | null }>(() => ({
  words: [],
  cues: [],
  shapes: {},
  span: null,
}));

export const selectSpan = (span: Span | null) => useMouths.setState({ span });

export function useMouthsOf(clip: number, revision: number) {
  useEffect(() => () => useMouths.setState({ words: [], cues: [], span: null }), []);
  useEffect(() => {
    const press = (event: KeyboardEvent) => pressKey(event, clip);
    window.addEventListener("keydown", press, { capture: true });
    return () => window.removeEventListener("keydown", press, { capture: true });
  }, [clip]);
  useEffect(() => {
    let isWanted = true;
    http.clipSpeech(clip).then(
      (speech) => isWanted && useMouths.setState(speech),
      () => {}, // The clip has gone, and the editor is about to close.
    );
    return () => {
      isWanted = false;
    };
  }, [clip, revision]);
  return useMouths();
}

/** Puts a mouth shape over the span. With null, it restores what lip sync found. */
export function fixMouth(clip: number, shape: string | null, span = useMouths.getState().span): void {
  if (span) editTimeline({ edit: "fix_mouth", clip, start_s: span.start_s, end_s: span.end_s, shape });
}

/** While a span is selected, the shapes' letters are the editor's and not the puppet's. */
function pressKey(event: KeyboardEvent, clip: number): void {
  const { shapes, span } = useMouths.getState();
  const letter = event.key.toUpperCase();
  const isRestoring = event.key === "Delete" || event.key === "Backspace";
  if (!span || event.ctrlKey || event.metaKey || isKeyboardTaken()) return;
  if (!isRestoring && !Object.hasOwn(shapes, letter)) return;
  event.preventDefault();
  fixMouth(clip, isRestoring ? null : letter);
}
