import { dragEdges, nudge, type Shift } from "../shifting";
import "./lanes.css";
import type { PointerEvent } from "react";
import type { Cut, ShowView, Title } from "../../protocol";
import { MAIN_SHOT } from "../../state/shots";
import { formatClock } from "../../ui/numbers";
import { editTimeline } from "../editing";
import { select, useScale, useSelection } from "../timelineState";
import { LATEST_S, spanOnScreen } from "../timeScale";
import { seek } from "../transport/transport";
import { DirectionLanes } from "./DirectionLanes";
import { addShot, addTitle } from "./editing";
import { Lane, ROW_PX } from "./Lane";

const SHORTEST_TITLE_S = 0.05;

/** The rows of titles, shots, holds and eyelines. Each is absent while it is empty. */
export function StageLanes({ view }: { view: ShowView }) {
  const { cuts, titles } = view.show.timeline;
  const rows = titleRows(titles);
  return (
    <>
      {titles.length > 0 && (
        <Lane
          name="Titles"
          count={titles.length}
          rows={Math.max(...rows) + 1}
          add="Add a title"
          onAdd={addTitle}
        >
          {[...titles.entries()].map(([index, title]) => (
            <TitleSpan key={index} view={view} index={index} title={title} row={rows[index] ?? 0} />
          ))}
        </Lane>
      )}
      {cuts.length > 0 && (
        <Lane name="Shots" count={cuts.length} rows={1} add="Add a shot" onAdd={addShot}>
          <OpeningSpan end_s={Math.min(...cuts.map(({ time_s }) => time_s))} />
          {[...cuts.entries()].map(([index, cut]) => (
            <CutSpan key={index} view={view} index={index} cut={cut} />
          ))}
        </Lane>
      )}
      <DirectionLanes view={view} />
    </>
  );
}

/** Each title's row, such that titles in one row do not overlap. */
function titleRows(titles: Title[]): number[] {
  const [rows, ends_s]: [number[], number[]] = [[], []];
  for (const [index, { start_s, length_s }] of [...titles.entries()].sort(
    (a, b) => a[1].start_s - b[1].start_s,
  )) {
    const free = ends_s.findIndex((end_s) => end_s <= start_s + 1e-5);
    rows[index] = free < 0 ? ends_s.length : free;
    ends_s[rows[index]] = start_s + length_s;
  }
  return rows;
}

function OpeningSpan({ end_s }: { end_s: number }) {
  const span = spanOnScreen(useScale(), 0, end_s);
  return end_s === 0 ? null : (
    <div className="clip shot opening" style={span}>
      <span className="one-line">{MAIN_SHOT}</span>
    </div>
  );
}

function CutSpan({ view, index, cut: { time_s, shot } }: { view: ShowView; index: number; cut: Cut }) {
  const later = view.show.timeline.cuts.filter((cut) => cut.time_s > time_s);
  const end_s = Math.min(LATEST_S, ...later.map((cut) => cut.time_s));
  const shift: Shift = (shift_s, gesture) =>
    editTimeline({ edit: "change_cut", cut: index, time_s: Math.max(time_s + shift_s, 0) }, gesture);
  return (
    <button
      type="button"
      className="clip shot"
      style={spanOnScreen(useScale(), time_s, end_s)}
      aria-label={`Cut to ${shot}, ${formatClock(time_s, 2)}`}
      aria-pressed={useSelection().cut === index}
      title="Click to go to this cut, or drag it"
      onFocus={() => select({ cut: index })}
      onPointerDown={(press) => {
        select({ cut: index });
        // The first tick that shows the shot, since a cut may fall between two.
        const tick_s = Math.ceil((time_s - 1e-5) * view.show.rate_hz) / view.show.rate_hz;
        dragEdges(press, view, [time_s], shift, () => seek(tick_s));
      }}
      onKeyDown={(event) => nudge(event, shift)}
    >
      <span className="one-line">{shot}</span>
    </button>
  );
}

function TitleSpan({
  view,
  index,
  title,
  row,
}: {
  view: ShowView;
  index: number;
  title: Title;
  row: number;
}) {
  const { start_s, length_s, text } = title;
  const end_s = start_s + length_s;
  const span = (from_s: number, to_s: number, gesture: string) =>
    editTimeline({ edit: "change_title", title: index, start_s: from_s, length_s: to_s - from_s }, gesture);
  const move: Shift = (shift_s, gesture) => {
    const from_s = Math.max(start_s + shift_s, 0);
    span(from_s, from_s + length_s, gesture);
  };
  const trimStart: Shift = (shift_s, gesture) =>
    span(Math.max(Math.min(start_s + shift_s, end_s - SHORTEST_TITLE_S), 0), end_s, gesture);
  const trimEnd: Shift = (shift_s, gesture) =>
    span(start_s, Math.max(end_s + shift_s, start_s + SHORTEST_TITLE_S), gesture);
  const drag = (edges_s: number[], shift: Shift) => (press: PointerEvent) => {
    select({ title: index });
    dragEdges(press, view, edges_s, shift);
  };
  return (
    <button
      type="button"
      className="clip title"
      style={{ ...spanOnScreen(useScale(), start_s, end_s), top: row * ROW_PX }}
      aria-label={`Title ${text}`}
      aria-pressed={useSelection().title === index}
      onFocus={() => select({ title: index })}
      onPointerDown={drag([start_s, end_s], move)}
      onKeyDown={(event) => nudge(event, move)}
    >
      <span className="one-line">{text}</span>
      <span className="span-end" data-end="start" onPointerDown={drag([start_s], trimStart)} />
      <span className="span-end" data-end="end" onPointerDown={drag([end_s], trimEnd)} />
    </button>
  );
}
