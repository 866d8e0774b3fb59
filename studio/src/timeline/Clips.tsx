import { TriangleAlert } from "lucide-react";
import type { ShowView } from "../protocol";
import { useServer } from "../server/state";
import { formatClock } from "../ui/numbers";
import { ClipPreview } from "./ClipPreview";
import { dragClip, pressKeyOnClip } from "./clipEditing";
import { move, trimEnd, trimStart } from "./clipGestures";
import { layersTopFirst, type PlacedClip, placedClips } from "./lanes";
import { LANE_PX, selectClip, useScale, useTimeline } from "./timelineState";
import { spanOnScreen, xOf } from "./timeScale";

/** Each is an element of the clip with this class, which starts this gesture. */
const HANDLES = Object.entries({ "trim-start": trimStart, "trim-end": trimEnd });

/** All the layers' clips in one area, so that a clip stays the same element as it changes layer. */
export function Clips({ view }: { view: ShowView }) {
  const scale = useScale();
  const draft = useTimeline((timeline) => timeline.draft);
  const range_s = useServer((server) => server.status?.transport.range_s);
  const names = layersTopFirst(view).map((layer) => layer.name);
  return (
    <div className="lanes" onPointerDown={() => selectClip(null)}>
      {names.map((name) => (
        <div key={name} className="lane" />
      ))}
      {range_s && <div className="range" style={spanOnScreen(scale, ...range_s)} />}
      {placedClips(view).map((saved) => {
        const drawn = draft?.clip === saved.clip.id ? { ...saved, placement: draft.placement } : saved;
        const lane = names.indexOf(drawn.placement.layer);
        return <ClipBox key={saved.clip.id} view={view} saved={saved} drawn={drawn} lane={lane} />;
      })}
      {draft?.caught_s != null && <div className="snap-line" style={{ left: xOf(scale, draft.caught_s) }} />}
    </div>
  );
}

type ClipBoxProps = { view: ShowView; saved: PlacedClip; drawn: PlacedClip; lane: number };

function ClipBox({ view, saved, drawn, lane }: ClipBoxProps) {
  const { clip, placement, isHeard } = drawn;
  const span = spanOnScreen(useScale(), placement.start_s, placement.end_s);
  const isSelected = useTimeline((timeline) => timeline.selectedClip === clip.id);
  const times = `${formatClock(placement.start_s, 2)} to ${formatClock(placement.end_s, 2)}`;
  return (
    <button
      type="button"
      className={`clip ${clip.kind}`}
      style={{ ...span, top: lane * LANE_PX }}
      data-heard={isHeard}
      data-problem={clip.problem !== ""}
      aria-label={`Clip ${clip.label}, ${times}`}
      aria-pressed={isSelected}
      title={`${clip.label}\n${times}\n${clip.problem}`.trim()}
      onFocus={() => selectClip(clip.id)}
      onPointerDown={(press) => dragClip(press, move, drawn, view)}
      onKeyDown={(event) => pressKeyOnClip(event, drawn, view)}
    >
      <ClipPreview saved={saved} origin_s={placement.origin_s} left_px={span.left} />
      <span className="clip-label" style={{ left: Math.max(-span.left, 0) }}>
        {clip.problem && <TriangleAlert />}
        <span className="one-line">{[clip.label, clip.problem].filter(Boolean).join(": ")}</span>
      </span>
      {HANDLES.map(([name, gesture]) => (
        <span key={name} className={name} onPointerDown={(press) => dragClip(press, gesture, drawn, view)} />
      ))}
    </button>
  );
}
