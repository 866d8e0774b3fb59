import { expect, test } from "vitest";
import { edgeStrength, freePlace, fullCurve, NO_MIX } from "./mixes";

const ONE_WAY = { minimum: 0, maximum: 1, rest: 0, unit: "" };
const TWO_WAY = { ...ONE_WAY, minimum: -1 };
const YAW = { minimum: -30, maximum: 40, rest: 0, unit: "deg" };

test("a new mix takes its target to its ends, and adds nothing at rest", () => {
  expect(fullCurve(TWO_WAY, YAW)).toEqual([
    [-1, -30],
    [0, 0],
    [1, 40],
  ]);
  expect(fullCurve(ONE_WAY, YAW)).toEqual([
    [0, 0],
    [1, 40],
  ]);
});

test("a pose is placed neither at rest nor on another", () => {
  const taken = [{ pose: "a", x: 1, y: 0 }];
  expect(freePlace(taken, ONE_WAY, undefined)).toEqual({ x: 0.5, y: 0 });
  expect(freePlace(taken, TWO_WAY, TWO_WAY)).toEqual({ x: -1, y: 0 });
});

test("an edge lights only as its source nears the pose", () => {
  const mix = { ...NO_MIX, poses: [{ pose: "left", x: -1, y: 0 }] };
  expect([1, 0, -0.5, -1].map((x) => edgeStrength(mix, "left", TWO_WAY, x, false))).toEqual([0, 0, 0.5, 1]);
});
