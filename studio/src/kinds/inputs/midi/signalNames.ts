import type { SignalNamers } from "../../../ui/inputNames";

const NOTES = ["C", "C♯", "D", "D♯", "E", "F", "F♯", "G", "G♯", "A", "A♯", "B"];

/** Middle C, note 60, is C4. */
const noteName = (note: number) => `${NOTES[note % 12]}${Math.floor(note / 12) - 1}`;

function midiName(signal: string): string {
  const [channel, kind, number] = signal.split("/");
  const note = number === undefined ? "" : noteName(Number(number));
  const name = kind === "cc" ? `CC ${number}` : kind === "note" ? `♪ ${note}` : `MIDI ${kind} ${note}`.trim();
  return channel === "1" ? name : `${name} ch ${channel}`;
}

export default { midi: midiName } satisfies SignalNamers;
