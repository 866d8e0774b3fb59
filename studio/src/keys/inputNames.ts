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

const GAMEPAD_NAMES = new Map(
  Object.entries({
    leftx: "L ↔",
    lefty: "L ↕",
    rightx: "R ↔",
    righty: "R ↕",
    lefttrigger: "LT",
    righttrigger: "RT",
    leftshoulder: "LB",
    rightshoulder: "RB",
    leftstick: "L3",
    rightstick: "R3",
    dpleft: "←",
    dpright: "→",
    dpup: "↑",
    dpdown: "↓",
  }),
);

export const isKey = (input: string) => input.startsWith("key:");
export const isGamepad = (input: string) => /^gamepad\d*:/.test(input);

/** What is printed on the key or button. Keys bind by position, so that depends on the layout. */
export function inputName(input: string, layout?: KeyboardLayout): string {
  const signal = input.slice(input.indexOf(":") + 1);
  if (isGamepad(input)) return GAMEPAD_NAMES.get(signal) ?? signal.toUpperCase();
  if (!isKey(input)) return input;
  // Some layouts put the digits on Shift, but their keys are still known by them.
  if (signal.startsWith("Digit")) return signal.slice("Digit".length);
  const printed = layout?.get(signal)?.toUpperCase();
  return printed ?? KEY_NAMES.get(signal) ?? signal.replace(/^Key/, "").replace(/^Numpad/, "Num ");
}
