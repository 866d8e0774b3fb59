const FIELDS = "textarea, select, input:not([type=checkbox], [type=radio], [type=range], [type=color])";

/** Whether a visible match has the focus. A field in a closed panel keeps it until the next paint. */
function isFocusIn(selector: string): boolean {
  const focused = document.activeElement;
  return Boolean(focused?.matches(selector) && focused.getClientRects().length > 0);
}

/** Whether a field or a dialog has the keyboard, so that shortcuts and puppets' keys are ignored. */
export function isKeyboardTaken(): boolean {
  return isFocusIn(FIELDS) || Boolean(document.querySelector("dialog:modal"));
}

/** Whether a text field has the focus. A list or a number field does not count, since it needs no Space. */
export const isTypingText = () => isFocusIn(`:is(${FIELDS}):not(select, [inputmode=decimal])`);

/**
 * Only the keyboard leaves the focus on a control. Otherwise Space would press the last button clicked,
 * and the arrows would stay with the last slider dragged instead of going back to the puppet.
 */
export function dropFocusAfterPointer(signal: AbortSignal): void {
  function drop() {
    if (!isKeyboardTaken() && document.activeElement instanceof HTMLElement) document.activeElement.blur();
  }
  // A list that is closed with Escape would otherwise keep Space and the puppet's keys.
  window.addEventListener(
    "keyup",
    ({ key, target }) => key === "Escape" && target instanceof HTMLSelectElement && target.blur(),
    { signal },
  );
  window.addEventListener("pointerup", drop, { signal, capture: true });
  // A finger gives the focus only after it has lifted. A click made by a key has no count.
  window.addEventListener("click", (click) => click.detail > 0 && drop(), { signal, capture: true });
}
