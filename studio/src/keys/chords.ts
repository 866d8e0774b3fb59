type Press = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "shiftKey" | "altKey">;

/** A press as a shortcut is written, such as `Ctrl+Shift+Z`. Command counts as Ctrl. */
export function chordOf({ key, code, ctrlKey, metaKey, shiftKey, altKey }: Press): string {
  if (key === "?") return key;
  // A layout without Latin letters goes by position.
  const isForeignLetter = /^[^\p{ASCII}]$/u.test(key) && code.startsWith("Key");
  const name = isForeignLetter ? code.slice(-1) : key === " " ? "Space" : key;
  const parts = [(ctrlKey || metaKey) && "Ctrl", altKey && "Alt", shiftKey && "Shift"];
  return [...parts, name.length === 1 ? name.toUpperCase() : name].filter(Boolean).join("+");
}

export const shownChord = (chord: string) =>
  /Mac/.test(navigator.userAgent) ? chord.replace("Ctrl", "⌘") : chord;
