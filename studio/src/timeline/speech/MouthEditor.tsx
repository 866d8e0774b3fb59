import "./speech.css";
import type { PointerEvent } from "react";
import type { ShowView, Spoken } from "../../protocol";
import { followDrag } from "../../ui/drag";
import { formatClock } from "../../ui/numbers";
import { ClipPreview } from "../clips/ClipPreview";
import { type PlacedClip, placedClips } from "../placedClips";
import { useScale } from "../timelineState";
import { spanOnScreen, timeAt } from "../timeScale";
import { scrub } from "../transport/transport";
import { useFraming } from "../useScaling";
import { fixMouth, type Span, selectSpan, useMouthsOf } from "./mouthState";

const MOST_CUES = 400;
const FIRST_SHOWN_S = 4;
const LEAST_SPAN_S = 0.01;

export function MouthEditor({ view, placed }: { view: ShowView; placed: PlacedClip }) {
  const { clip, placement, source } = placed;
  const { words, cues, shapes, span } = useMouthsOf(clip.id, view.revision);
  const scale = useScale();
  useFraming(placement.start_s, Math.min(placement.end_s, placement.start_s + FIRST_SHOWN_S));

  const onTimeline_s = (time_s: number) => placement.origin_s + time_s / source.speed;
  const place = ({ start_s, end_s }: Span) => spanOnScreen(scale, onTimeline_s(start_s), onTimeline_s(end_s));
  const isShown = (each: Spoken) =>
    place(each).width > 0 &&
    onTimeline_s(each.end_s) > placement.start_s &&
    onTimeline_s(each.start_s) < placement.end_s;
  const shownCues = cues.filter(isShown);
  const sound = placedClips(view).find(
    (other) => other.clip.has_sound && Math.abs(other.placement.origin_s - placement.origin_s) < LEAST_SPAN_S,
  );

  /** Selects the span from `from_s` to the pointer. By default it is from where the pointer went down. */
  function sweep(press: PointerEvent, from_s?: number, end?: (swept: Span) => void) {
    press.stopPropagation();
    const left_px = press.currentTarget.closest(".mouth-lanes")?.getBoundingClientRect().left ?? 0;
    const inTake_s = (x_px: number) =>
      Math.max(timeAt(scale, x_px - left_px) - placement.origin_s, 0) * source.speed;
    const anchor_s = from_s ?? inTake_s(press.clientX);
    let swept: Span | null = null;
    followDrag(press, {
      move({ clientX }) {
        const [start_s, end_s] = [
          Math.min(anchor_s, inTake_s(clientX)),
          Math.max(anchor_s, inTake_s(clientX)),
        ];
        swept = end_s - start_s > LEAST_SPAN_S ? { start_s, end_s } : null;
        selectSpan(swept);
        scrub(onTimeline_s(inTake_s(clientX)));
      },
      end: (outcome) => outcome === "dragged" && swept && end?.(swept),
    });
  }

  function dragEdge(press: PointerEvent, cue: Spoken) {
    const before = cues[cues.indexOf(cue) - 1];
    sweep(press, cue.start_s, (swept) =>
      fixMouth(clip.id, swept.start_s < cue.start_s ? cue.text : (before?.text ?? null), swept),
    );
  }

  function choose(cue: Spoken) {
    selectSpan(cue);
    scrub(onTimeline_s((cue.start_s + cue.end_s) / 2));
  }

  return (
    <div className="timeline-row mouth-editor">
      <ul aria-label="Rows">
        <li>Sound</li>
        <li>Words</li>
        <li>Mouth</li>
      </ul>
      <div className="mouth-lanes">
        <div className="mouth-sound">
          {sound && <ClipPreview saved={sound} origin_s={sound.placement.origin_s} left_px={0} />}
        </div>
        <div>
          {shownCues.length <= MOST_CUES &&
            words.filter(isShown).map((word) => (
              <span key={word.start_s} className="mouth-word" style={place(word)}>
                {word.text}
              </span>
            ))}
        </div>
        <div>
          {shownCues.length > MOST_CUES ? (
            <p className="empty">Zoom in to reach the shapes.</p>
          ) : (
            shownCues.map((cue) => (
              <button
                key={cue.start_s}
                type="button"
                className="mouth-cue"
                style={place(cue)}
                data-shape={cue.text}
                data-fixed={cue.is_fixed}
                aria-label={`${cue.text}, ${shapes[cue.text]}, ${formatClock(onTimeline_s(cue.start_s), 2)}`}
                title={`${cue.text}: ${shapes[cue.text]}`}
                onFocus={() => choose(cue)}
                onPointerDown={(press) => sweep(press)}
              >
                {cue.text}
                <span
                  className="trim-start"
                  title="Drag to move"
                  onPointerDown={(press) => dragEdge(press, cue)}
                />
              </button>
            ))
          )}
        </div>
        {span && <span className="mouth-span" style={place(span)} />}
      </div>
    </div>
  );
}
