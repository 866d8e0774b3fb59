import { expect, test } from "vitest";
import type { PlacedClip } from "../placedClips";
import { spokenParts } from "./spokenParts";

const placed = (id: number, speaker: string, start_s: number, end_s: number) =>
  ({
    clip: { id, speaker, follows: speaker ? 1 : 0 },
    source: { take: "", speed: 1, loop_s: [] as number[] },
    placement: { start_s, end_s, origin_s: 0 },
  }) as PlacedClip;

const sound = placed(1, "", 0, 9);
const [first, second, third] = [placed(2, "face", 0, 3), placed(3, "pal", 3, 6), placed(4, "face", 6, 9)];

const parts = (lines: PlacedClip[], speaker: string, range_s: [number, number] | null = null) =>
  spokenParts([sound, ...lines], 1, speaker, range_s);

test("a range over a part with no lip sync is the default, once the sound has some", () => {
  expect(parts([first, second], "face", [5.9, 12])[0]).toMatchObject({
    key: "range",
    wordSpans: [],
    others: [],
  });
  expect(parts([first], "face", [6, 9])[0]?.key).toBe("range");
  expect(parts([], "face", [6, 9])[0]?.key).toBe("whole");
  expect(parts([first, second], "face", [3, 6])[0]?.key).toBe("line 2");
  expect(parts([first, second], "face", [10, 12])[0]?.key).toBe("line 2");
});

test("words are offered only if they cover the part, and each of them once", () => {
  const clipsOf = (...lines: PlacedClip[]) =>
    parts(lines, "face")
      .find(({ key }) => key === "whole")
      ?.wordSpans.map(({ clip }) => clip);
  expect(clipsOf(first, third)).toEqual([]);
  expect(clipsOf(first)).toEqual([]);
  expect(clipsOf(first, second, third, placed(5, "pal", 0, 3))).toEqual([2, 3, 4]);
  expect(parts([placed(2, "face", 0, 9)], "pal", [3, 6]).at(-1)?.wordSpans).toMatchObject([
    { clip: 2, start_s: 3, end_s: 6 },
  ]);
});

test("another puppet's line is replaced by default, but a whole sound or a chorus is shared", () => {
  const [line, whole, range] = parts([first, second, third], "pal", [0, 3.1]);
  expect(line).toMatchObject({ others: [], isAgain: true });
  expect(whole).toMatchObject({ others: ["face"], replacesOthers: false });
  expect(range).toMatchObject({ others: ["face"], replacesOthers: true, isAgain: false });
  expect(parts([first, placed(5, "pal", 0, 3)], "pal", [0, 3]).at(-1)?.replacesOthers).toBe(false);
});
