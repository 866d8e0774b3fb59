import { type KeyboardEvent, type PointerEvent, useState } from "react";
import type { Marker, ShowView } from "../protocol";
import { newGesture } from "../server/edits";
import { playheadSeconds } from "../server/frames";
import { followDrag } from "../ui/drag";
import { formatClock } from "../ui/numbers";
import { editTimeline } from "./editing";
import { landmarks } from "./lanes";
import { noSnap, SNAP_PX, snapTo } from "./snapping";
import { select, useScale, useSelection } from "./timelineState";
import { xOf } from "./timeScale";
import { seek } from "./transport";

export function Markers({ view }: { view: ShowView }) {
  // By name, so that a marker's element keeps the pointer and the focus as it passes another.
  const markers = view.show.timeline.markers.toSorted((a, b) => a.name.localeCompare(b.name));
  return (
    <div className="markers">
      {markers.map((marker) => (
        <MarkerFlag key={marker.name} marker={marker} view={view} />
      ))}
    </div>
  );
}

export const moveMarker = (marker: string, time_s: number, gesture = "") =>
  editTimeline({ edit: "change_marker", marker, time_s: Math.max(time_s, 0) }, gesture);

function MarkerFlag({ marker: { name, time_s }, view }: { marker: Marker; view: ShowView }) {
  const scale = useScale();
  const [wasDragged, setDragged] = useState(false);

  function drag(press: PointerEvent) {
    const gesture = newGesture();
    const targets_s = [playheadSeconds(), ...landmarks(view)].filter((other_s) => other_s !== time_s);
    const snap = snapTo(targets_s, SNAP_PX / scale.px_per_s, view.show.rate_hz);
    select({ marker: name });
    followDrag(press, {
      move(pointer, across_px) {
        const { shift_s } = (pointer.altKey ? noSnap : snap)([time_s], across_px / scale.px_per_s);
        setDragged(true);
        moveMarker(name, time_s + shift_s, gesture);
      },
    });
  }

  function pressKey(event: KeyboardEvent) {
    if (event.key !== "ArrowLeft" && event.key !== "ArrowRight") return;
    event.preventDefault();
    moveMarker(name, time_s + (event.key === "ArrowLeft" ? -1 : 1) * (event.shiftKey ? 1 : 0.1));
  }

  return (
    <button
      type="button"
      className="marker one-line"
      style={{ left: xOf(scale, time_s) }}
      aria-label={`Marker ${name}, ${formatClock(time_s, 2)}`}
      aria-pressed={useSelection().marker === name}
      title="Click to go here, or drag"
      onFocus={() => select({ marker: name })}
      onClick={() => (wasDragged ? setDragged(false) : seek(time_s))}
      onPointerDown={drag}
      onKeyDown={pressKey}
    >
      {name}
    </button>
  );
}
