import { Keycaps } from "../keys/Keycaps";
import { LearnButton } from "../learn/LearnButton";
import type { MoveButton as MoveView } from "../protocol";
import { send } from "../server/connection";
import { useServer } from "../server/state";
import { splitName } from "../state/fullNames";
import { useHold } from "../state/useHold";

/** Fires a move, and is lit for as long as that is being performed. */
export function MoveButton({ button: { label, move, repeats, inputs } }: { button: MoveView }) {
  const isPerforming = useServer((server) => server.status?.prompting?.moves.includes(move) ?? false);
  const { puppet, own } = splitName(move);
  const hold = useHold((isHeld) => {
    if (isHeld) send({ type: "fire", move, count: repeats ? 0 : 1 });
    else if (repeats) send({ type: "release", move });
  });
  return (
    <div className="held">
      <button
        type="button"
        className="button pose"
        aria-label={label}
        data-lit={isPerforming}
        title={repeats ? `Hold to repeat ${label}` : `Fire ${label}`}
        {...hold}
      >
        <span className="one-line">{label}</span>
        <Keycaps inputs={inputs} />
      </button>
      <span className="learn-buttons">
        <LearnButton puppet={puppet} move={own} />
      </span>
    </div>
  );
}
