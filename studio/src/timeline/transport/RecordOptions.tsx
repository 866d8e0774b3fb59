import { ChevronDown, Mic, X } from "lucide-react";
import { send } from "../../server/connection";
import { useServer } from "../../server/state";
import { MicrophoneSwitch } from "../../sound/MicrophoneSwitch";
import { IconButton } from "../../ui/IconButton";
import { Popover } from "../../ui/Popover";
import { Segments } from "../../ui/Segments";
import { NumberSetting } from "../../widgets/NumberSetting";
import { recordingHint, USUAL_COUNT_IN_S, useCountIn } from "./transport";
import { WipeChooser } from "./WipeChooser";

const SPEEDS: Record<string, string> = { 1: "1×", 0.5: "½×", 0.25: "¼×" };

const useSpeed = () => useServer((server) => server.status?.transport.speed ?? 1);
const setSpeed = (speed: number) => send({ type: "set_speed", speed });

export const useRecordingHint = () =>
  useServer(({ status }) =>
    recordingHint(Boolean(status?.transport.range_s), Boolean(status?.transport.loop)),
  );

export function RecordOptions() {
  const { count_in_s } = useCountIn();
  return (
    <Popover
      className="icon-button opener"
      aria-label="Recording options"
      title="Recording options"
      face={<ChevronDown />}
    >
      <div className="popover-form">
        <div className="fields">
          <NumberSetting
            label="Count-in"
            unit="s"
            value={count_in_s}
            rest={USUAL_COUNT_IN_S}
            maximum={60}
            step={0.1}
            decimals={1}
            onChange={(count_in_s) => useCountIn.setState({ count_in_s })}
          />
          <span>Speed</span>
          <Segments
            label="Transport speed"
            options={SPEEDS}
            value={String(useSpeed())}
            onChange={(speed) => setSpeed(Number(speed))}
          />
          <span>Sound</span>
          <MicrophoneSwitch />
          <WipeChooser />
        </div>
        <small>
          The timeline plays during the count-in. What you record slowly plays back at full speed.
        </small>
        <small>{useRecordingHint()}</small>
      </div>
    </Popover>
  );
}

export function MicrophoneChip() {
  const isOn = useServer((server) => server.status?.sound.record_microphone);
  if (!isOn) return null;
  return (
    <span className="transport-chip" title="Takes will have the microphone's sound">
      <Mic />
      <IconButton
        icon={X}
        label="Leave out the microphone"
        onClick={() => send({ type: "choose_sound", record_microphone: false })}
      />
    </span>
  );
}

export function SpeedChip() {
  const speed = useSpeed();
  if (speed === 1) return null;
  return (
    <span className="transport-chip" title="The transport is slowed">
      {SPEEDS[speed] ?? `${speed}×`}
      <IconButton icon={X} label="Return to full speed" onClick={() => setSpeed(1)} />
    </span>
  );
}
