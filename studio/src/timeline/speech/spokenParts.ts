/** The parts of a sound that lip sync can be made for. */

import type { ShowView } from "../../protocol";
import { http } from "../../server/http";
import { formatClock } from "../../ui/numbers";
import { type PlacedClip, placedClips } from "../lanes";

export type SpokenPart = {
  key: string;
  label: string;
  range_s: [number, number] | null;
  /** The speaker's lip sync that a new one for this part would replace. */
  earlier: PlacedClip[];
};

const spanLabel = ([start_s, end_s]: [number, number]) =>
  `${formatClock(start_s, 1)} – ${formatClock(end_s, 1)}`;

/** The first is the default: all of the sound, but in a dialogue, the speaker's first line. */
export function spokenParts(
  view: ShowView,
  sound: number,
  speaker: string,
  range_s: [number, number] | null,
): SpokenPart[] {
  const all = placedClips(view).filter(({ clip }) => clip.follows === sound && clip.speaker);
  const own = all.filter(({ clip }) => clip.speaker === speaker);
  own.sort((a, b) => a.clip.start_s - b.clip.start_s);
  const lines = own.map((line): SpokenPart => {
    const span_s: [number, number] = [line.placement.start_s, line.placement.end_s];
    return {
      key: `line ${line.clip.id}`,
      label: `Their line, ${spanLabel(span_s)}`,
      range_s: span_s,
      earlier: [line],
    };
  });
  const isDialogue = all.length > own.length;
  const whole = { key: "whole", label: "The whole sound", range_s: null, earlier: isDialogue ? [] : own };
  const ranges = range_s
    ? [{ key: "range", label: `The range, ${spanLabel(range_s)}`, range_s, earlier: [] }]
    : [];
  return isDialogue ? [...lines, whole, ...ranges] : [whole, ...(own.length > 1 ? lines : []), ...ranges];
}

/** What these clips say, to be corrected. */
export async function wordsOf(lines: PlacedClip[]): Promise<string> {
  const speeches = lines.map(({ clip, source: { offset_s, speed } }) =>
    http.clipSpeech(clip.id, offset_s, offset_s + clip.length_s * speed),
  );
  return (await Promise.all(speeches)).flatMap(({ words }) => words.map(({ text }) => text)).join(" ");
}
