import type { Marker, ShowView } from "../protocol";
import { formatClock } from "../ui/numbers";
import { editTimeline } from "./editing";
import { useFolding } from "./folding";
import { dragEdges, nudge, type Shift } from "./shifting";
import { select, useScale, useSelection } from "./timelineState";
import { xOf } from "./timeScale";
import { seek } from "./transport/transport";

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
  const [isFolded, unfold] = useFolding();
  const shift: Shift = (shift_s, gesture) => moveMarker(name, time_s + shift_s, gesture);

  return (
    <button
      type="button"
      className="marker one-line"
      style={{ left: xOf(scale, time_s) }}
      aria-label={`Marker ${name}, ${formatClock(time_s, 2)}`}
      aria-pressed={useSelection().marker === name}
      title={isFolded ? "Click to go here, drag, or double-click to name it" : "Click to go here, or drag"}
      onFocus={() => select({ marker: name })}
      // A pointer's click is told from a drag by dragEdges.
      onClick={({ detail }) => detail === 0 && seek(time_s)}
      onPointerDown={(press) => {
        select({ marker: name });
        dragEdges(press, view, [time_s], shift, () => seek(time_s));
      }}
      // Its name is among the selection's settings, which fold away with the layers.
      onDoubleClick={() => isFolded && unfold()}
      onKeyDown={(event) => nudge(event, shift)}
    >
      {name}
    </button>
  );
}
