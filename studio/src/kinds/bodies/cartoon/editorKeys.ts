/** The drawing editor's keys, which work only while it has the pointer or the focus. */

import { type RefObject, useEffect } from "react";
import { isKeyboardTaken } from "../../../keys/focus";
import { perform } from "../../../moves/perform";
import { finishAfterClicks } from "./bones/boneGestures";
import { choose, removeChosen } from "./bones/boneState";
import {
  chooseTool,
  drawIn,
  dropPick,
  editCartoon,
  editor,
  lassoedImage,
  stepThroughElements,
} from "./editorState";
import { act } from "./gestures";
import { endStep, eraseStep, nextStep, replacePicked } from "./stepping";
import { isBoneTool, toolsByKey } from "./tools";

const press = (label: string) => () =>
  document.querySelector<HTMLElement>(`[aria-label="${label}"]`)?.click();

/** Erases the picked elements, or of an image, only what the lasso holds. */
export function erasePicked(): void {
  const [{ picked, lasso }, element] = [editor(), lassoedImage()];
  if (element !== undefined) editCartoon({ edit: "cut_part", name: "", element, lasso });
  else if (picked.length > 0) editCartoon({ edit: "erase_elements", elements: picked });
  dropPick();
}

function togglePin(): void {
  const { sheet, picked } = editor();
  const pinned = !sheet?.handles.find(({ id }) => id === picked[0])?.is_pinned;
  if (picked.length > 0) editCartoon({ edit: "change_elements", elements: picked, pinned });
}

const COMMON = { ">": () => stepThroughElements(1), "<": () => stepThroughElements(-1) };

const DRAWING: Record<string, () => void> = {
  ...COMMON,
  "/": press("New picture"),
  "(": press("New symbol"),
  ")": () => drawIn(""),
  P: togglePin,
  DELETE: erasePicked,
  BACKSPACE: erasePicked,
};

const BONES: Record<string, () => void> = {
  ENTER: finishAfterClicks,
  DELETE: removeChosen,
  BACKSPACE: removeChosen,
};

const ANIMATING: Record<string, () => void> = {
  ...COMMON,
  ",": endStep,
  ".": nextStep,
  "?": eraseStep,
  S: replacePicked,
  _: () => editCartoon(act("show", { element: 0 })),
  "#": () => editCartoon(act("hide", { element: 0 })),
  ENTER: () => perform(editor().puppet, editor().move),
};

export function useEditorKeys(area: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    function pressKey(event: KeyboardEvent) {
      // Wherever the pointer is, unless it is closing a menu.
      if (event.key === "Escape" && !isKeyboardTaken() && !document.querySelector(":popover-open")) {
        dropPick();
        choose({});
      }
      const isOnButton = event.key === "Enter" && event.target instanceof HTMLButtonElement;
      const isOurs = area.current?.matches(":hover, :focus-within") && !isKeyboardTaken() && !isOnButton;
      const isStudioShortcut =
        event.ctrlKey || event.metaKey || (event.shiftKey && /^[a-z]$/i.test(event.key));
      if (!isOurs || isStudioShortcut || event.defaultPrevented) return;
      const [{ isAnimating }, key] = [editor(), event.key.toUpperCase()];
      const tool = toolsByKey(isAnimating).find((button) => button.key === key)?.tool;
      const run = tool
        ? () => chooseTool(tool)
        : (isAnimating ? ANIMATING : isBoneTool(editor().tool) ? BONES : DRAWING)[key];
      if (!run) return;
      event.preventDefault();
      run();
    }
    document.addEventListener("keydown", pressKey);
    return () => document.removeEventListener("keydown", pressKey);
  }, [area]);
}
