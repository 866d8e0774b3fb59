import type { ComponentType } from "react";

export type KeyboardLayout = Pick<ReadonlyMap<string, string>, "get">;

const KEY_NAMES = new Map(
  Object.entries({
    ArrowLeft: "←",
    ArrowRight: "→",
    ArrowUp: "↑",
    ArrowDown: "↓",
    Backquote: "`",
    Backslash: "\\",
    BracketLeft: "[",
    BracketRight: "]",
    Comma: ",",
    Equal: "=",
    Minus: "-",
    Period: ".",
    Quote: "'",
    Semicolon: ";",
    Slash: "/",
  }),
);

export const isKey = (input: string) => input.startsWith("key:");

const POINTER_NAMES = new Map(
  Object.entries({
    x: "Drag ↔",
    y: "Drag ↕",
    button: "Click",
    pressure: "Pen pressure",
    tiltx: "Pen tilt ↔",
    tilty: "Pen tilt ↕",
  }),
);

/** The default export of kinds/inputs/KIND/signalNames.ts. For each device: the short name of a signal. */
export type SignalNamers = Record<string, (signal: string, deviceNumber: string) => string | undefined>;

/** It may also export `icons`, by device. Such a device's signals share one keycap. */
type SignalNamesModule = { default: SignalNamers; icons?: Record<string, ComponentType> };

const OF_KINDS = Object.values(
  import.meta.glob<SignalNamesModule>("../kinds/inputs/*/signalNames.ts", { eager: true }),
);
const ICONS = new Map(OF_KINDS.flatMap(({ icons }) => Object.entries(icons ?? {})));
const NAMERS = new Map(
  [
    { pointer: (signal: string) => POINTER_NAMES.get(signal) },
    ...OF_KINDS.map((kind) => kind.default),
  ].flatMap<[string, SignalNamers[string]]>(Object.entries),
);

export const iconOf = (input: string) => ICONS.get(input.replace(/\d*:.*/, ""));

const deviceInputName = (device: string, signal: string) =>
  NAMERS.get(device.replace(/\d+$/, ""))?.(signal, device.replace(/^\D+/, ""));

/** What is printed on the key or button. Keys bind by position, so that depends on the layout. */
export function inputName(input: string, layout?: KeyboardLayout): string {
  const signal = input.slice(input.indexOf(":") + 1);
  if (!isKey(input)) return deviceInputName(input.slice(0, input.indexOf(":")), signal) ?? input;
  // Some layouts put the digits on Shift, but their keys are still known by them.
  if (signal.startsWith("Digit")) return signal.slice("Digit".length);
  const printed = layout?.get(signal)?.toUpperCase();
  return printed ?? KEY_NAMES.get(signal) ?? signal.replace(/^Key/, "").replace(/^Numpad/, "Num ");
}
