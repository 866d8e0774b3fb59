import type { ShowView } from "../../protocol";
import { formatClock } from "../../ui/numbers";
import { editTimeline } from "../editing";
import { dragEdges, nudge, type Shift } from "../shifting";
import { select, useScale, useSelection } from "../timelineState";
import { LATEST_S, spanOnScreen } from "../timeScale";
import { seek } from "../transport/transport";
import { Lane, ROW_PX } from "./Lane";

/** A hold or an eyeline. It lasts until the next of its puppet's. */
type Direction = { time_s: number; puppet: string; words: string; isEnding: boolean };
type Props = { view: ShowView; kind: "hold" | "eyeline"; name: string; directions: Direction[] };

export function DirectionLanes({ view }: { view: ShowView }) {
  const holds = view.show.timeline.holds.map(({ time_s, prop, by }) => ({
    time_s,
    puppet: prop,
    words: by ? `${by} holds ${prop}` : `${prop} is let go`,
    isEnding: !by,
  }));
  const eyelines = view.show.timeline.eyelines.map(({ time_s, puppet, at }) => ({
    time_s,
    puppet,
    words: at ? `${puppet} looks at ${at}` : `${puppet} looks as performed`,
    isEnding: !at,
  }));
  return (
    <>
      {holds.length > 0 && <DirectionLane view={view} kind="hold" name="Holds" directions={holds} />}
      {eyelines.length > 0 && (
        <DirectionLane view={view} kind="eyeline" name="Eyelines" directions={eyelines} />
      )}
    </>
  );
}

function DirectionLane({ view, kind, name, directions }: Props) {
  const [scale, selected] = [useScale(), useSelection()[kind]];
  const rows = [...new Set(directions.map(({ puppet }) => puppet))].sort();
  return (
    <Lane name={name} count={directions.length} rows={rows.length}>
      {[...directions.entries()].map(([index, { time_s, puppet, words, isEnding }]) => {
        const later = directions.filter((each) => each.puppet === puppet && each.time_s > time_s);
        const end_s = Math.min(LATEST_S, ...later.map((each) => each.time_s));
        const shift: Shift = (shift_s, gesture) => {
          const to_s = Math.max(time_s + shift_s, 0);
          void editTimeline(
            kind === "hold"
              ? { edit: "change_hold", hold: index, time_s: to_s }
              : { edit: "change_eyeline", eyeline: index, time_s: to_s },
            gesture,
          );
        };
        return (
          <button
            key={index}
            type="button"
            className={`clip direction ${kind}`}
            style={{ ...spanOnScreen(scale, time_s, end_s), top: rows.indexOf(puppet) * ROW_PX }}
            data-ending={isEnding}
            aria-label={`${words}, ${formatClock(time_s, 2)}`}
            aria-pressed={selected === index}
            title="Click to go to it, or drag it"
            onFocus={() => select({ [kind]: index })}
            onPointerDown={(press) => {
              select({ [kind]: index });
              dragEdges(press, view, [time_s], shift, () => seek(time_s));
            }}
            onKeyDown={(event) => nudge(event, shift)}
          >
            <span className="one-line">{words}</span>
          </button>
        );
      })}
    </Lane>
  );
}
