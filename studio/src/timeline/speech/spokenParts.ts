/** The parts of a sound that lip sync can be made for. */

import { formatClock } from "../../ui/numbers";
import type { PlacedClip } from "../placedClips";

/** Edges that are nearer than this count as the same. */
const SLACK_S = 0.3;

type Span = [start_s: number, end_s: number];

export type SpokenPart = {
  key: string;
  label: string;
  range_s: Span | null;
  /** Whether a new lip sync for this part would replace one of the speaker's. */
  isAgain: boolean;
  /** Where its words are, in seconds of each clip's take. Empty unless they cover all of the part. */
  wordSpans: { clip: number; take: string; start_s: number; end_s: number }[];
  /** The other puppets that speak in it. */
  others: string[];
  /** The default for `replaces_others`: true only for a range that the speaker does not have already. */
  replacesOthers: boolean;
};

const spanOf = ({ placement }: PlacedClip): Span => [placement.start_s, placement.end_s];
const lengthOf = ([start_s, end_s]: Span) => Math.max(end_s - start_s, 0);
const shared = (a: Span, b: Span): Span => [Math.max(a[0], b[0]), Math.min(a[1], b[1])];
const spanLabel = ([start_s, end_s]: Span) => `${formatClock(start_s, 1)} – ${formatClock(end_s, 1)}`;

/** The length of each stretch of the span that has none of the lines, which are in order. */
function gaps_s(lines: PlacedClip[], span: Span): number[] {
  let reached_s = span[0];
  const gaps = lines.map(spanOf).map(([start_s, end_s]) => {
    const gap_s = lengthOf(shared([reached_s, start_s], span));
    reached_s = Math.max(reached_s, end_s);
    return gap_s;
  });
  return [...gaps, lengthOf([reached_s, span[1]])];
}

function wordSpansOf(lines: PlacedClip[], span: Span): SpokenPart["wordSpans"] {
  if (gaps_s(lines, span).some((gap_s) => gap_s > SLACK_S)) return [];
  let reached_s = span[0];
  return lines.flatMap((line) => {
    const [from_s, to_s] = shared(spanOf(line), [reached_s, span[1]]);
    if (to_s <= from_s) return [];
    reached_s = to_s;
    const inTake_s = (time_s: number) => Math.max(time_s - line.placement.origin_s, 0) * line.source.speed;
    return { clip: line.clip.id, take: line.source.take, start_s: inTake_s(from_s), end_s: inTake_s(to_s) };
  });
}

/**
 * The parts to offer, the default first: the whole sound, or in a dialogue, the speaker's first line. Once
 * the sound has some lip sync, a range over a part that has none comes before both.
 */
export function spokenParts(
  clips: PlacedClip[],
  sound: number,
  speaker: string,
  range_s: Span | null,
): SpokenPart[] {
  const heard = clips.find(({ clip }) => clip.id === sound);
  const whole_s: Span = heard ? spanOf(heard) : [0, 0];
  const all = clips.filter(({ clip }) => clip.follows === sound && clip.speaker);
  all.sort((a, b) => a.placement.start_s - b.placement.start_s);
  const own = all.filter(({ clip }) => clip.speaker === speaker);

  function part(key: string, label: string, range_s: Span | null, span = range_s ?? whole_s): SpokenPart {
    const overlap_s = (line: PlacedClip) => lengthOf(shared(spanOf(line), span));
    const within = all.filter(
      (line) => overlap_s(line) > Math.min(SLACK_S, lengthOf(spanOf(line)) / 2, lengthOf(span) / 2),
    );
    const mine = within.filter((line) => own.includes(line));
    const isAgain = mine.some((line) => lengthOf(spanOf(line)) - overlap_s(line) <= 2 * SLACK_S);
    const ownWordSpans = wordSpansOf(mine, span);
    return {
      key,
      label,
      range_s,
      isAgain,
      wordSpans: ownWordSpans.length > 0 ? ownWordSpans : wordSpansOf(within, span),
      others: [...new Set(within.map(({ clip }) => clip.speaker))].filter((name) => name !== speaker),
      replacesOthers: key === "range" && ownWordSpans.length === 0,
    };
  }

  const lines = own.map((line) =>
    part(`line ${line.clip.id}`, `Their line, ${spanLabel(spanOf(line))}`, spanOf(line)),
  );
  const whole = part("whole", "The whole sound", null);
  const usual = all.length > own.length ? [...lines, whole] : [whole, ...(own.length > 1 ? lines : [])];
  if (!range_s || heard?.source.loop_s.length) return usual; // A looped sound is lip-synced whole.
  const ranged_s = shared(range_s, whole_s);
  const range = part("range", `The range, ${spanLabel(range_s)}`, range_s, ranged_s);
  const free_s = gaps_s(all, ranged_s).reduce((sum, gap_s) => sum + gap_s);
  const isNextLine = all.length > 0 && free_s > Math.max(lengthOf(ranged_s) / 2, SLACK_S);
  return isNextLine ? [range, ...usual] : [...usual, range];
}
