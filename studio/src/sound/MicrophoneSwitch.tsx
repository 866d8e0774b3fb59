import "./sound.css";
import { send } from "../server/connection";
import { useServer } from "../server/state";

export function MicrophoneSwitch() {
  const isOn = useServer((server) => server.status?.sound.record_microphone ?? false);
  const level = useServer((server) => server.status?.sound.level ?? 0);
  return (
    <div className="microphone-switch">
      <label>
        <input
          type="checkbox"
          checked={isOn}
          onChange={() => send({ type: "choose_sound", record_microphone: !isOn })}
        />
        Record the microphone
      </label>
      {/* By the square root, as waveforms are drawn. */}
      {isOn && <meter aria-label="Microphone level" value={Math.sqrt(level)} high={0.95} optimum={0.5} />}
    </div>
  );
}
