import { TriangleAlert } from "lucide-react";
import type { CSSProperties, PointerEvent } from "react";
import type { ShowView } from "../../protocol";
import { useServer } from "../../server/state";
import { clamp, formatClock } from "../../ui/numbers";
import { layersTopFirst, type PlacedClip, placedClips } from "../placedClips";
import { LANE_PX, select, useScale, useTimeline } from "../timelineState";
import { isVisible, spanOnScreen, xOf } from "../timeScale";
import { ClipPreview } from "./ClipPreview";
import { dragClip, pressKeyOnClip } from "./clipEditing";
import { type ClipGesture, fadeIn, fadeOut, move, retime, trimEnd, trimStart } from "./clipGestures";

const MOST_KEY_TICKS = 100;

function summary({ clip, source }: PlacedClip): string {
  const { passes, take, speed } = source;
  const name =
    passes.length > 1 ? `Pass ${passes.indexOf(take) + 1} of ${passes.length}` : clip.speaker || clip.label;
  return [name, speed !== 1 && `${+speed.toFixed(2)}×`, clip.problem].filter(Boolean).join(" · ");
}

/** All the layers' clips in one area, so that a clip stays the same element as it changes layer. */
export function Clips({ view }: { view: ShowView }) {
  const scale = useScale();
  const draft = useTimeline((timeline) => timeline.draft);
  const range_s = useServer((server) => server.status?.transport.range_s);
  const names = layersTopFirst(view).map((layer) => layer.name);
  return (
    <div className="lanes" onPointerDown={() => select({})}>
      {names.map((name) => (
        <div key={name} className="lane" />
      ))}
      {range_s && <div className="range" style={spanOnScreen(scale, ...range_s)} />}
      {view.show.timeline.markers.map(({ name, time_s }) => (
        <div key={name} className="marker-line" style={{ left: xOf(scale, time_s) }} />
      ))}
      {placedClips(view).map((saved) => {
        const drawn = draft?.clip === saved.clip.id ? { ...saved, placement: draft.placement } : saved;
        const lane = names.indexOf(drawn.placement.layer);
        return <ClipBox key={saved.clip.id} view={view} saved={saved} drawn={drawn} lane={lane} />;
      })}
      {draft?.snapped_s != null && (
        <div className="snap-line" style={{ left: xOf(scale, draft.snapped_s) }} />
      )}
    </div>
  );
}

type ClipBoxProps = { view: ShowView; saved: PlacedClip; drawn: PlacedClip; lane: number };

function ClipBox({ view, saved, drawn, lane }: ClipBoxProps) {
  const { clip, placement } = drawn;
  const scale = useScale();
  const span = spanOnScreen(scale, placement.start_s, placement.end_s);
  const isSelected = useTimeline((timeline) => timeline.selection.clip === clip.id);
  const times = `${formatClock(placement.start_s, 2)} to ${formatClock(placement.end_s, 2)}`;
  const inClip_px = (time_s: number) => clamp(xOf(scale, time_s) - span.left, 0, span.width);
  const fadedIn_px = inClip_px(placement.start_s + placement.fade_in_s);
  const fadingOut_px = inClip_px(placement.end_s - placement.fade_out_s);
  const drag = (gesture: ClipGesture) => (press: PointerEvent) => dragClip(press, gesture, drawn, view);
  return (
    <button
      type="button"
      className={`clip ${clip.speaker ? "speech-clip" : clip.kind}`}
      style={{ ...span, top: lane * LANE_PX }}
      data-heard={clip.is_heard}
      data-problem={clip.problem !== ""}
      aria-label={`Clip ${clip.label}, ${times}`}
      aria-pressed={isSelected}
      title={`${clip.label}\n${times}\n${clip.problem}`.trim()}
      onFocus={() => select({ clip: clip.id })}
      onDoubleClick={() => select({ clip: clip.id, isOpen: true })}
      onPointerDown={drag(move)}
      onKeyDown={(event) => pressKeyOnClip(event, drawn, view)}
    >
      <ClipPreview saved={saved} origin_s={placement.origin_s} left_px={span.left} />
      <LoopSeams placed={drawn} left_px={span.left} />
      <KeyTicks placed={drawn} left_px={span.left} />
      <span className="clip-label" style={{ left: Math.max(-span.left, 0) }}>
        {clip.problem && <TriangleAlert />}
        <span className="one-line">{summary(saved)}</span>
      </span>
      <span className="trim-start" title="Drag to trim" onPointerDown={drag(trimStart)} />
      <span
        className="trim-end"
        title="Drag to trim. Shift-drag to retime."
        onPointerDown={(press) => drag(press.shiftKey ? retime : trimEnd)(press)}
      />
      <span className="fade-in" style={{ "--at": `${fadedIn_px}px` } as CSSProperties}>
        <span title="Drag to fade in" onPointerDown={drag(fadeIn)} />
      </span>
      <span className="fade-out" style={{ "--at": `${span.width - fadingOut_px}px` } as CSSProperties}>
        <span title="Drag to fade out" onPointerDown={drag(fadeOut)} />
      </span>
    </button>
  );
}

function LoopSeams({ placed: { source, placement }, left_px }: { placed: PlacedClip; left_px: number }) {
  const scale = useScale();
  const [start_s, end_s] = source.loop_s;
  if (start_s === undefined || end_s === undefined) return null;
  const style = {
    backgroundSize: `${((end_s - start_s) / source.speed) * scale.px_per_s}px`,
    backgroundPositionX: xOf(scale, placement.origin_s + start_s / source.speed) - left_px,
  };
  return <span className="loop-seams" style={style} />;
}

function KeyTicks({ placed: { source, placement }, left_px }: { placed: PlacedClip; left_px: number }) {
  const scale = useScale();
  const keys = Object.values(source.keys).flat();
  const times_s = [...new Set(keys.map(({ time_s }) => placement.origin_s + time_s / source.speed))];
  const shown_s = times_s.filter((time_s) => isVisible(scale, time_s));
  if (shown_s.length > MOST_KEY_TICKS) return null;
  return shown_s.map((time_s) => (
    <span key={time_s} className="key-tick" style={{ left: xOf(scale, time_s) - left_px }} />
  ));
}
