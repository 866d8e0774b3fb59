import { type RefObject, useLayoutEffect, useRef, useState } from "react";
import { newGesture, sendEdit } from "../server/edits";

/**
 * Keeps a text area and a script the same. The area is written to only while nobody is typing in it,
 * so the caret stays put. One visit to it is one step to undo.
 */
export function useSavedText(area: RefObject<HTMLTextAreaElement | null>, name: string, saved: string) {
  const [text, setText] = useState(saved);
  const [unsaved, setUnsaved] = useState(0);
  const [hasFocus, setFocus] = useState(false);
  const gesture = useRef("");
  const followed = useRef<string>(null);

  useLayoutEffect(() => {
    // Until it changes, `saved` may be older than what was typed.
    if (hasFocus || unsaved > 0 || !area.current || followed.current === saved) return;
    followed.current = saved;
    if (area.current.value !== saved) area.current.value = saved;
    setText(saved);
  }, [area, saved, hasFocus, unsaved]);

  async function save() {
    const typed = area.current?.value ?? "";
    followed.current = saved;
    setText(typed);
    setUnsaved((count) => count + 1);
    await sendEdit("scripts", { edit: "set_script", name, text: typed }, gesture.current);
    setUnsaved((count) => count - 1);
  }

  function noteFocus(isIn: boolean) {
    gesture.current = isIn ? newGesture() : "";
    setFocus(isIn);
  }

  return { text, save, noteFocus };
}
