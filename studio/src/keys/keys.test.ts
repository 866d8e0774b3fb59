import { expect, test } from "vitest";
import { chordOf } from "./chords";
import { inputName } from "./inputNames";

const press = (key: string, code: string, held = {}) =>
  chordOf({ key, code, ctrlKey: false, metaKey: false, shiftKey: false, altKey: false, ...held });

test("a shortcut goes by its letter, or by position where the layout has no Latin ones", () => {
  expect(press("z", "KeyY", { metaKey: true })).toBe("Ctrl+Z");
  expect(press("я", "KeyZ", { ctrlKey: true, shiftKey: true })).toBe("Ctrl+Shift+Z");
  expect(press("?", "Slash", { shiftKey: true })).toBe("?");
  expect(press(" ", "Space")).toBe("Space");
});

test("a keycap shows what the layout prints on the key", () => {
  const azerty = new Map(Object.entries({ KeyW: "z", Digit1: "&" }));
  const inputs = ["key:KeyW", "key:Digit1", "key:ArrowUp", "gamepad:righttrigger"];
  expect(inputs.map((input) => inputName(input, azerty))).toEqual(["Z", "1", "↑", "RT"]);
  expect(inputName("key:KeyW")).toBe("W");
});
