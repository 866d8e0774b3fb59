import { create } from "zustand";
import { persist } from "zustand/middleware";
import { send } from "../../../server/connection";
import { DeviceSwitch } from "../../../widgets/DeviceSwitch";

const FIRST_SYSTEM_STATUS = 0xf0; // The clock and the like, which no performer sends.

const useWish = create(persist(() => ({ isOn: false }), { name: "web-midi" }));
const useMidi = create<{ ports: string[] | null; problem: string }>(() => ({ ports: null, problem: "" }));

function forward({ data }: MIDIMessageEvent): void {
  const isPlayed = data && (data[0] ?? FIRST_SYSTEM_STATUS) < FIRST_SYSTEM_STATUS;
  if (isPlayed && useWish.getState().isOn) send({ type: "midi", data: [...data] });
}

function hearPorts(access: MIDIAccess): void {
  const inputs = [...access.inputs.values()];
  for (const input of inputs) input.onmidimessage = forward;
  useMidi.setState({ ports: inputs.map((input) => input.name ?? "MIDI"), problem: "" });
}

/** Asks the browser for MIDI, if the user has switched it on, now or on an earlier visit. */
async function listenForMidi(): Promise<void> {
  if (!useWish.getState().isOn || useMidi.getState().ports) return;
  try {
    const access = await navigator.requestMIDIAccess();
    access.onstatechange = () => hearPorts(access);
    hearPorts(access);
  } catch {
    const problem =
      typeof navigator.requestMIDIAccess === "function"
        ? "MIDI was refused. Allow it in the browser's settings for this site."
        : "This browser offers no MIDI here. Use Chrome, Edge or Firefox on the computer that runs Marotte.";
    useWish.setState({ isOn: false });
    useMidi.setState({ problem });
  }
}

export const onStudioOpened = listenForMidi;

export default function MidiSwitch() {
  const isOn = useWish((wish) => wish.isOn);
  const { ports, problem } = useMidi();
  return (
    <DeviceSwitch
      label="MIDI in this browser"
      isOn={isOn}
      note={isOn && ports ? ports.join(", ") || "Nothing is plugged in." : ""}
      problem={problem}
      onChange={(isOn) => {
        useWish.setState({ isOn });
        listenForMidi();
      }}
    />
  );
}

/** The computer's own MIDI ports are apart from this switch. */
export const isListedAsDevice = true;
