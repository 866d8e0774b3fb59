import { useRef, useState } from "react";
import type { AnyEdit } from "../protocol";
import type { NoticePlace } from "../ui/noticeStore";
import { sendEdit } from "./edits";

const ECHO_MS = 400; // The show's new view may arrive a little after the answer to an edit.

export type Change<Part> = (changes: Partial<Part>, gesture?: string) => void;

/** A local copy of a part with its unsaved changes, so that quick changes build on each other. */
export function useDraft<Part>(
  saved: Part,
  editFor: (part: Part) => AnyEdit,
  place: NoticePlace = "inspector",
): [Part, Change<Part>] {
  const [draft, setDraft] = useState<Part | null>(null);
  const newest = useRef(saved);
  newest.current = draft ?? saved;

  async function change(changes: Partial<Part>, gesture?: string) {
    const part = { ...newest.current, ...changes };
    newest.current = part;
    setDraft(part);
    const wasApplied = await sendEdit(place, editFor(part), gesture);
    setTimeout(() => setDraft((now) => (now === part ? null : now)), wasApplied ? ECHO_MS : 0);
  }

  return [draft ?? saved, change];
}
