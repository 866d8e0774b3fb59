import "./learn.css";
import { useEffect } from "react";
import { Keycaps } from "../keys/Keycaps";
import { endLearning, isLearningHere, useOwnLearning } from "../state/learning";
import { useShell } from "../state/shellState";
import { formatNumber } from "../ui/numbers";

/** Learn is cancelled when another puppet is selected, or another workspace opened. */
export function LearnBanner({ selected }: { selected: string | undefined }) {
  const workspace = useShell((shell) => shell.workspace);
  useEffect(() => {
    if (isLearningHere()) endLearning();
  }, [selected, workspace]);
  const learning = useOwnLearning((own) => own);
  if (!learning) return null;
  const { puppet, channel, move, calibrate, downwards } = learning.request;
  const input = calibrate?.input ?? learning.input;
  return (
    <div className="learn-banner" role="status" aria-label="Learn">
      <span className="dot" data-state="well" />
      {calibrate ? (
        <p>
          <strong>Calibrating.</strong> Move it to both ends, let it go, then press Keep.
          <span className="quiet">
            {" "}
            {formatNumber(learning.low, 2)} to {formatNumber(learning.high, 2)}
          </span>
        </p>
      ) : (
        <p>
          Press a key, move a stick or knob, or drag on the stage, for <strong>{channel || move}</strong>
          {puppet && ` on ${puppet}`}
          {downwards && " towards its minimum"}
        </p>
      )}
      {input && <Keycaps inputs={[input]} />}
      {calibrate && (
        <button type="button" className="button primary" onClick={() => endLearning(true)}>
          Keep
        </button>
      )}
      <button type="button" className="button" onClick={() => endLearning()}>
        Cancel
      </button>
    </div>
  );
}
