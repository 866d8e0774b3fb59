import { Circle, Pause, Play, Repeat, SkipBack, X } from "lucide-react";
import { useRef } from "react";
import type { ShowView } from "../../protocol";
import { useFrames } from "../../server/frames";
import { useServer, useTransportMode } from "../../server/state";
import { IconButton } from "../../ui/IconButton";
import { formatClock, formatTimecode } from "../../ui/numbers";
import { setText } from "../../ui/setText";
import { MicrophoneChip, RecordOptions, SpeedChip } from "./RecordOptions";
import {
  goToStart,
  isCountingOrRecording,
  recordingHint,
  setRange,
  toggleLoop,
  togglePlay,
  toggleRecord,
} from "./transport";

export function TransportBar({ view }: { view: ShowView }) {
  const mode = useTransportMode();
  const isLooping = useServer((server) => server.status?.transport.loop ?? false);
  const timecode = useRef<HTMLSpanElement>(null);
  const { rate_hz } = view.show;
  useFrames(({ position_s }) => setText(timecode.current, formatTimecode(position_s, rate_hz)));

  return (
    <div className="transport">
      <IconButton icon={SkipBack} label="Go to start" keys="Home" className="solid" onClick={goToStart} />
      <IconButton
        icon={mode === "paused" ? Play : Pause}
        label={mode === "paused" ? "Play" : "Pause"}
        keys="Space"
        className="solid"
        onClick={togglePlay}
      />
      <IconButton
        icon={Circle}
        label="Record"
        keys="Shift+R"
        className="solid record"
        aria-pressed={isCountingOrRecording(mode)}
        onClick={toggleRecord}
      />
      <RecordOptions />
      <IconButton icon={Repeat} label="Loop" keys="Shift+L" aria-pressed={isLooping} onClick={toggleLoop} />
      <span
        ref={timecode}
        className="timecode"
        role="timer"
        aria-label="Timecode"
        title="Minutes, seconds, ticks"
      />
      <span className="duration" title="The timeline's length">
        / {formatTimecode(view.duration_s, rate_hz)}
      </span>
      <MicrophoneChip />
      <SpeedChip />
      <RangeChip isLooping={isLooping} />
    </div>
  );
}

function RangeChip({ isLooping }: { isLooping: boolean }) {
  const range_s = useServer((server) => server.status?.transport.range_s);
  if (!range_s) return null;
  return (
    <span className="transport-chip" title={recordingHint(true, isLooping)}>
      {isLooping ? "Loop" : "Range"} {formatClock(range_s[0], 1)} – {formatClock(range_s[1], 1)}
      <IconButton icon={X} label="Clear the range" onClick={() => setRange(null)} />
    </span>
  );
}
