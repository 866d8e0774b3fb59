import { expect, test } from "vitest";
import { keysPath, type Spot, shownRange, withPartAt } from "./keyShapes";

const key = (time_s: number, value: number, hold = false) => ({
  time_s,
  value,
  hold,
  handles: [-1, 0, 1, 0],
  is_smooth: true,
});
const keys = [key(0, 0), key(3, 1, true), key(6, 0)];
const limits = { minimum: 0, maximum: 1 };
const place = ({ time_s, value }: Spot) => [time_s, value];

test("a key cannot pass a neighbour, time 0 or the channel's range", () => {
  expect(withPartAt(keys, 1, "key", { time_s: 9, value: 5 }, limits)).toMatchObject({
    time_s: 5.996,
    value: 1,
  });
  expect(withPartAt(keys, 0, "key", { time_s: -9, value: 0 }, limits).time_s).toBe(0);
});

test("a moved handle keeps to its side, and the key is no longer smooth", () => {
  const moved = withPartAt(keys, 1, "before", { time_s: 5, value: 3 }, limits);
  expect(moved).toMatchObject({ handles: [0, 2, 1, 0], is_smooth: false, time_s: 3 });
});

test("the path curves through handles, and steps after a held key or on a choice", () => {
  expect(keysPath(keys, false, place, 10)).toBe("M0 0C1 0 2 1 3 1L6 1L6 0H10");
  expect(keysPath(keys, true, place, 10)).toBe("M0 0L3 0L3 1L6 1L6 0H10");
});

test("an unbounded channel is shown as far as its keys go", () => {
  expect(shownRange([key(0, 720)], { minimum: -Infinity, maximum: Infinity })).toEqual([-1, 721]);
});
