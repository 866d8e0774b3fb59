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

const NOTES = ["C", "C♯", "D", "D♯", "E", "F", "F♯", "G", "G♯", "A", "A♯", "B"];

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

/** Middle C, note 60, is C4. */
const noteName = (note: number) => `${NOTES[note % 12]}${Math.floor(note / 12) - 1}`;

function midiName(signal: string): string {
  const [channel, kind, number] = signal.split("/");
  const note = number === undefined ? "" : noteName(Number(number));
  const name = kind === "cc" ? `CC ${number}` : kind === "note" ? `♪ ${note}` : `MIDI ${kind} ${note}`.trim();
  return channel === "1" ? name : `${name} ch ${channel}`;
}

function deviceInputName(device: string, signal: string): string | undefined {
  const number = device.replace(/^\D+/, "");
  switch (device.replace(/\d+$/, "")) {
    case "gamepad":
      return `${number && `${number}·`}${GAMEPAD_NAMES.get(signal) ?? signal.toUpperCase()}`;
    case "joystick":
      return `Joy${number} ${signal.replace(/\d+/, " $& ").trim()}`;
    case "midi":
      return midiName(signal);
    case "osc":
      return `OSC ${signal}`;
    case "pointer":
      return POINTER_NAMES.get(signal);
  }
}

/** What is printed on the key or button. Keys bind by position, so that depends on the layout. */
export function inputName(input: string, layout?: KeyboardLayout): string {
  const signal = input.slice(input.indexOf(":") + 1);
  if (!isKey(input)) return deviceInputName(input.slice(0, input.indexOf(":")), signal) ?? input;
  // Some layouts put the digits on Shift, but their keys are still known by them.
  if (signal.startsWith("Digit")) return signal.slice("Digit".length);
  const printed = layout?.get(signal)?.toUpperCase();
  return printed ?? KEY_NAMES.get(signal) ?? signal.replace(/^Key/, "").replace(/^Numpad/, "Num ");
}
