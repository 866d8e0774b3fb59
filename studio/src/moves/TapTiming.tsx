import { Timer, X } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import { isKeyboardTaken } from "../keys/focus";
import { sendEdit } from "../server/edits";
import { IconButton } from "../ui/IconButton";

type Props = { puppet: string; move: string; stepCount: number; onStep: (index: number) => void };

/** Each tap begins a step, and one more ends the last. */
export function TapTiming({ puppet, move, stepCount, onStep }: Props) {
  const [taps_s, setTaps] = useState<number[]>([]);
  const isTapping = taps_s.length > 0;
  const isLast = taps_s.length >= stepCount;

  function tap(at_s: number) {
    setTaps(isLast ? [] : [...taps_s, at_s]);
    if (isLast) sendEdit("moves", { edit: "time_steps", puppet, move, taps_s: [...taps_s, at_s] });
    else onStep(taps_s.length);
  }

  const pressKey = useEffectEvent((event: KeyboardEvent) => {
    if (!isTapping || event.key !== " " || isKeyboardTaken() || event.target instanceof HTMLButtonElement)
      return;
    event.preventDefault();
    if (!event.repeat) tap(event.timeStamp / 1000);
  });

  useEffect(() => {
    const listening = new AbortController();
    // Captured, so that Space taps instead of playing the timeline.
    window.addEventListener("keydown", (event) => pressKey(event), {
      signal: listening.signal,
      capture: true,
    });
    return () => listening.abort();
  }, []);

  return (
    <>
      {isTapping && <IconButton icon={X} label="Cancel the timing" onClick={() => setTaps([])} />}
      <button
        type="button"
        className="button tap-timing"
        aria-pressed={isTapping}
        title="Time the steps by hand: click or press Space as each should begin, and once more as the last should end"
        onClick={({ timeStamp }) => tap(timeStamp / 1000)}
      >
        <Timer />
        {!isTapping ? "Tap timing" : isLast ? "Tap to end" : `Tap for ${taps_s.length + 1}`}
      </button>
    </>
  );
}
