/** Previews as SVG paths, one unit across for each point and from 0 at the top to 1 at the bottom. */

import type { PreviewMove } from "../../protocol";
import { type TimeScale, visibleSeconds } from "../timeScale";

const PX_PER_POINT = 2;
const MOST_POINTS = 2000;
const PX_PER_LETTER = 7;
const PAUSE_S = 0.6;

/** A curve's path, with gaps where the channel is not driven. */
export function curvePath(points: (number | null)[]): string {
  const step = points.length / Math.max(points.length - 1, 1);
  const parts = points.map((level, index) => {
    if (level === null) return "";
    return `${points[index - 1] == null ? "M" : "L"}${+(index * step).toFixed(2)} ${+(1 - level).toFixed(3)}`;
  });
  return parts.join("");
}

/** A waveform's path. It shows the peaks' square roots, so that quiet speech is visible beside a shout. */
export function waveformPath(peaks: number[]): string {
  if (peaks.length === 0) return "";
  const edge = (sign: number) =>
    peaks.map((peak, x) => `${x + 0.5} ${+(0.5 + (sign * Math.sqrt(peak)) / 2).toFixed(3)}`);
  return `M${[...edge(-1), ...edge(1).reverse()].join("L")}Z`;
}

/** Merges moves that begin together into one label, without their puppets' names. */
export function joinedMoves(moves: PreviewMove[]): PreviewMove[] {
  return [...Map.groupBy(moves, ({ start_s }) => start_s)].map(([start_s, together]) => ({
    move: together.map(({ move }) => move.slice(move.indexOf(".") + 1)).join(" & "),
    start_s,
    length_s: Math.max(...together.map(({ length_s }) => length_s)),
  }));
}

/**
 * The part of a clip to ask for, in seconds from its start, or null if it is out of sight.
 * It goes by whole pages and doublings, so that most scrolling and zooming asks for nothing new.
 */
export function previewWindow(scale: TimeScale, clipStart_s: number, length_s: number) {
  const page_s = 2 ** Math.ceil(Math.log2(visibleSeconds(scale)));
  const page = Math.floor((scale.left_s - clipStart_s) / page_s);
  const start_s = Math.max(page * page_s, 0);
  const end_s = Math.min((page + 2) * page_s, length_s);
  if (end_s <= start_s) return null;
  const points_per_s = 2 ** Math.ceil(Math.log2(scale.px_per_s / PX_PER_POINT));
  return { start_s, end_s, points: Math.min(Math.ceil((end_s - start_s) * points_per_s) + 2, MOST_POINTS) };
}

/** Words too narrow to read join their neighbours, as far as the next pause. */
export function legibleWords(words: PreviewMove[], px_per_s: number): PreviewMove[] {
  const labels: PreviewMove[] = [];
  for (const word of words) {
    const last = labels.at(-1);
    const isCramped = last && last.length_s * px_per_s < last.move.length * PX_PER_LETTER;
    if (isCramped && word.start_s - last.start_s - last.length_s < PAUSE_S) {
      last.move += ` ${word.move}`;
      last.length_s = word.start_s + word.length_s - last.start_s;
    } else labels.push({ ...word });
  }
  return labels;
}
