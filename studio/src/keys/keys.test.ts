import { expect, test } from "vitest";
import { inputName } from "../ui/inputNames";
import { chordOf } from "./chords";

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

test.each([
  ["gamepad2:a", "2·A"],
  ["joystick:axis0", "Joy axis 0"],
  ["joystick2:hat0x", "Joy2 hat 0 x"],
  ["midi:1/cc/7", "CC 7"],
  ["midi:10/note/61", "♪ C♯4 ch 10"],
  ["midi:1/bend", "MIDI bend"],
  ["osc:/fader/1", "OSC /fader/1"],
  ["pointer:x", "Drag ↔"],
  ["theremin:pitch", "theremin:pitch"],
])("%s reads as %s", (input, name) => expect(inputName(input)).toBe(name));
