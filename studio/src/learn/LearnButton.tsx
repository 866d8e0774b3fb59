import "./learn.css";
import { endLearning, learn, learnKey, useOwnLearning } from "../state/learning";

/** The channel or the move goes by the puppet's own name for it. */
type Props = { puppet: string } & ({ channel: string; downwards?: boolean } | { move: string });

/** Binds the next input that moves. Pressed again, it gives up. */
export function LearnButton(target: Props) {
  const isWaiting = useOwnLearning((own) => own !== null && learnKey(own.request) === learnKey(target));
  const isDownwards = "channel" in target && target.downwards;
  const what =
    "move" in target ? target.move : `${target.channel}${isDownwards ? " towards the minimum" : ""}`;
  return (
    <button
      type="button"
      className="button learn"
      aria-label={`Learn ${what}`}
      aria-pressed={isWaiting}
      title={isWaiting ? "Waiting for an input. Click to cancel." : `Bind a key, stick or knob to ${what}`}
      onClick={() => (isWaiting ? endLearning() : learn(target))}
    >
      {isDownwards ? "Learn −" : "Learn"}
    </button>
  );
}
