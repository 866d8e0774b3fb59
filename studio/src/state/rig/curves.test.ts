import { expect, test } from "vitest";
import {
  type Curve,
  curveAt,
  flipped,
  pointInWidestGap,
  withPoint,
  withPointMoved,
  xNearest,
} from "./curves";

const PEAK: Curve = [
  [0, 0],
  [0.2, 1],
  [1, 0.5],
];

test("a curve is straight between its points and level beyond its ends", () => {
  expect([-1, 0.1, 0.2, 2].map((x) => curveAt(PEAK, x))).toEqual([0, 0.5, 1, 0.5]);
});

test("a point cannot pass its neighbours", () => {
  expect(withPointMoved(PEAK, 1, [5, 0.3], [0, 1])[1]).toEqual([0.99, 0.3]);
  expect(withPointMoved(PEAK, 1, [-5, 0.3], [0, 1])[1]).toEqual([0.01, 0.3]);
});

test("a point between close neighbours moves only up and down", () => {
  expect(
    withPointMoved(
      [
        [0, 0],
        [0.001, 0],
        [0.002, 0],
      ],
      1,
      [0.5, 1],
      [0, 1],
    )[1],
  ).toEqual([0.001, 1]);
});

test("a new point goes in order, on the line, and in place of one at the same x", () => {
  expect(withPoint(PEAK, pointInWidestGap(PEAK, [0, 1], [0, 1]))[2]).toEqual([0.6, 0.75]);
  expect(withPoint(PEAK, [0.2, 0])).toHaveLength(3);
});

test("flipping turns a curve upside down within its span", () => {
  expect(flipped(PEAK, [0, 1]).map(([, y]) => y)).toEqual([1, 0, 0.5]);
});

test("a value is found on the curve, as near to the centre as it can be", () => {
  expect([0.5, 2].map((y) => xNearest(PEAK, y))).toEqual([0.1, 0.2]);
});
