import { useEffect, useState } from "react";
import { useHold } from "../../state/useHold";
import type { WiredPort } from "../../state/wireState";
import { PositionBar } from "./PositionBar";
import { JogFooter } from "./ServoJog";
import { useJog } from "./useJog";

export function SwitchTrial({ own }: { own: WiredPort }) {
  const { jog, obstacle } = useJog(own);
  const hold = useHold((isHeld) => jog(isHeld && !obstacle ? 1 : null));
  return (
    <>
      <PositionBar own={own} isWhole />
      <button type="button" className="button step" disabled={Boolean(obstacle)} {...hold}>
        Hold to turn on
      </button>
      <small>
        {obstacle ||
          `Otherwise it is on only while the timeline rolls, and never for more than ${own.port.longest_on_s} s.`}
      </small>
    </>
  );
}

export function DimmerTrial({ own }: { own: WiredPort }) {
  const { jog, isJogged, obstacle } = useJog(own);
  const [level, setLevel] = useState(0);
  // STOP, Power and edits end a trial too.
  useEffect(() => {
    if (!isJogged || obstacle) setLevel(0);
  }, [isJogged, obstacle]);

  function tryLevel(wanted: number | null) {
    setLevel(wanted ?? 0);
    jog(wanted);
  }

  return (
    <>
      <PositionBar own={own} isWhole />
      <input
        type="range"
        aria-label="Try a level"
        max={1}
        step={0.01}
        value={level}
        disabled={Boolean(obstacle)}
        onChange={({ target }) => tryLevel(target.valueAsNumber)}
      />
      <JogFooter
        text={obstacle || (isJogged ? "The other ports wait until you are done." : "Slide to try a level.")}
        isJogged={isJogged}
        onDone={() => tryLevel(null)}
      />
    </>
  );
}
