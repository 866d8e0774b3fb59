/** What the parts of the Arrange workspace share. */

import { useState } from "react";
import { create } from "zustand";
import type { AnyEdit, Outlines } from "../protocol";
import { sendEdit } from "../server/edits";
import { useFrames } from "../server/frames";

export const arrange = (edit: AnyEdit, gesture = "") => sendEdit("inspector", edit, gesture);

/** The puppet that the next click on the stage sends walking, or "". */
export const useWalker = create<{ walker: string }>(() => ({ walker: "" }));

/** A part of the newest picture's outlines. It renders again only when that part changes. */
export function useOutlines<Part>(find: (outlines: Outlines) => Part): Part | undefined {
  const [kept, setKept] = useState<{ part?: Part; text?: string }>({});
  useFrames(({ outlines }) => {
    const part = outlines ? find(outlines) : undefined;
    const text = JSON.stringify(part);
    if (text !== kept.text) setKept({ part, text });
  });
  return kept.part;
}

/** Where a pointer is on the stage, in the picture's pixels. */
export function picturePoint(pointer: React.MouseEvent, height_px: number): [number, number] {
  const frame = (pointer.currentTarget.closest(".stage-frame") as Element).getBoundingClientRect();
  const scale = height_px / frame.height;
  return [(pointer.clientX - frame.left) * scale, (pointer.clientY - frame.top) * scale];
}
