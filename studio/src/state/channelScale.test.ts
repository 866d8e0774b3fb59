import { expect, test } from "vitest";
import { channelScale } from "./channelScale";

test("a bounded channel fills the slider, and stops at its ends", () => {
  const { levelOf, valueAt, decimals } = channelScale({ minimum: -40, maximum: 40, rest: 0, unit: "deg" });
  expect([levelOf(-40), levelOf(20), valueAt(0.25), valueAt(2), decimals]).toEqual([0, 0.75, -20, 40, 1]);
});

test("an infinite end stays open", () => {
  const { span, valueAt } = channelScale({ minimum: 0, maximum: Infinity, rest: 1, unit: "m" });
  expect([span, valueAt(-1), valueAt(10)]).toEqual([2, 0, 20]);
});
