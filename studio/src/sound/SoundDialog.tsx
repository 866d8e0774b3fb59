import { Volume2 } from "lucide-react";
import { useEffect, useState } from "react";
import type { ChooseSound } from "../protocol";
import { send } from "../server/connection";
import { useServer } from "../server/state";
import { IconButton } from "../ui/IconButton";
import { Select } from "../ui/Select";
import { counted } from "../ui/words";
import { NumberSetting } from "../widgets/NumberSetting";
import { StudioDialog } from "../widgets/StudioDialog";
import { MicrophoneSwitch } from "./MicrophoneSwitch";

const choose = (choice: Omit<ChooseSound, "type">) => send({ type: "choose_sound", ...choice });
const measure = (on: boolean) => send({ type: "measure_delay", on });
const tap = () => send({ type: "tap" });

/** The options for a list of devices. A chosen one that is unplugged stays in it. */
const devices = (found: string[], chosen: string) =>
  [...new Set(["", ...found, chosen])].map((name): [string, string] => [name, name || "The system's choice"]);

export function SoundButton() {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <IconButton icon={Volume2} label="Sound" onClick={() => setOpen(true)} />
      {isOpen && <SoundDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function SoundDialog({ onClose }: { onClose: () => void }) {
  const sound = useServer((server) => server.status?.sound);
  useEffect(() => {
    send({ type: "list_sound_devices" });
    return () => measure(false);
  }, []);
  if (!sound) return null;
  const isMeasuring = sound.taps_wanted > 0;

  return (
    <StudioDialog title="Sound" className="sound-dialog" onClose={onClose}>
      <div className="fields">
        <span>Output</span>
        <Select
          label="Output"
          options={devices(sound.outputs, sound.output)}
          value={sound.output}
          onChange={(output) => choose({ output })}
        />
        <span>Microphone</span>
        <Select
          label="Microphone"
          options={devices(sound.microphones, sound.microphone)}
          value={sound.microphone}
          onChange={(microphone) => choose({ microphone })}
        />
        <span />
        <MicrophoneSwitch />
        <NumberSetting
          label="Delay"
          unit="ms"
          value={sound.delay_s * 1000}
          maximum={1000}
          step={1}
          decimals={0}
          onChange={(delay_ms) => choose({ delay_s: delay_ms / 1000 })}
        />
      </div>
      <p className="quiet">
        Wireless speakers and headphones play late. Give their delay, and the puppet keeps time with what you
        hear.
      </p>
      <button type="button" className="button" onClick={() => measure(!isMeasuring)}>
        {isMeasuring ? "Stop measuring" : "Measure by tapping"}
      </button>
      {isMeasuring && (
        // On the press, since a click comes only with the release.
        <button
          ref={takeFocus}
          type="button"
          className="tap-pad"
          onPointerDown={tap}
          onKeyDown={({ key, repeat }) => (key === " " || key === "Enter") && !repeat && tap()}
        >
          <strong>Tap here, or press Space, with each click</strong>
          <span role="status">{counted(sound.taps_wanted, "tap")} to go</span>
        </button>
      )}
    </StudioDialog>
  );
}

const takeFocus = (element: HTMLElement | null) => element?.focus();
