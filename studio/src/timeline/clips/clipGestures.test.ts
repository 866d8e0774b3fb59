import { expect, test } from "vitest";
import type { ClipView } from "../../protocol";
import { snapTo } from "../snapping";
import { fadeIn, fadeOut, move, retime, trimEnd, trimStart } from "./clipGestures";

const clip = { id: 7, earliest_s: 1, latest_s: 9 } as ClipView;
const from = { layer: "jaw", start_s: 2, end_s: 5, origin_s: 1, fade_in_s: 0, fade_out_s: 1 };

test("a move stops at time 0, and names a layer only if that has changed", () => {
  const to = move.preview(clip, from, -10, "brows");
  expect(to).toEqual({ ...from, layer: "brows", start_s: 0, end_s: 3, origin_s: -1 });
  expect(move.edit(clip, from, to)).toEqual({ edit: "move_clip", clip: 7, start_s: 0, layer: "brows" });
  expect(move.edit(clip, from, from)).toMatchObject({ layer: null });
});

test("a trim stops where there is nothing more to play, and short of the other end", () => {
  expect(trimStart.preview(clip, from, -10, "brows")).toEqual({ ...from, start_s: 1 });
  expect(trimEnd.preview(clip, from, 10, "brows")).toEqual({ ...from, end_s: 9 });
  expect(trimStart.preview(clip, from, 10, "jaw").start_s).toBeCloseTo(4.95);
  expect(trimEnd.preview(clip, from, -10, "jaw").end_s).toBeCloseTo(2.05);
});

test("a fade stops at its own end of the clip, and where the other begins", () => {
  expect(fadeIn.preview(clip, from, 10, "jaw").fade_in_s).toBe(2);
  expect(fadeOut.preview(clip, from, -0.5, "jaw").fade_out_s).toBe(1.5);
  expect(fadeOut.preview(clip, from, 10, "jaw").fade_out_s).toBe(0);
});

test("retiming goes on past where a trim would stop", () => {
  const to = retime.preview(clip, from, 10, "jaw");
  expect(retime.edit(clip, from, to)).toEqual({ edit: "retime_clip", clip: 7, end_s: 15 });
});

test("whichever edge is nearest to a target snaps to it", () => {
  expect(snapTo([3.25, 6], 0.5, 60)([2, 5], 1.1)).toEqual({ shift_s: 1, snapped_s: 6 });
});

test("out of reach, the first edge lands on a tick", () => {
  expect(snapTo([100], 0.5, 4)([2, 5], 1.3)).toEqual({ shift_s: 1.25, snapped_s: null });
});
