/** Points joined by straight lines, and level beyond the ends. */

import { clamp } from "../../ui/numbers";

export type Point = [x: number, y: number];
export type Curve = Point[];
export type Span = [low: number, high: number];

export const levelIn = ([low, high]: Span, value: number) => (value - low) / (high - low);

/** How many decimals show a hundredth of the span. */
export const decimalsFor = ([low, high]: Span) => clamp(2 - Math.floor(Math.log10(high - low)), 0, 6);
const roundedIn = (span: Span, value: number) => Number(value.toFixed(decimalsFor(span)));
export const valueIn = (span: Span, level: number) =>
  roundedIn(span, span[0] + clamp(level, 0, 1) * (span[1] - span[0]));

export const widened = (span: Span, values: number[]): Span => [
  Math.min(span[0], ...values),
  Math.max(span[1], ...values),
];

export function curveAt(curve: Curve, x: number): number {
  const after = curve.findIndex((point) => point[0] >= x);
  const [left, right] = [curve[after - 1], curve.at(after)];
  if (!left || !right) return right?.[1] ?? 0;
  return left[1] + levelIn([left[0], right[0]], x) * (right[1] - left[1]);
}

/** Moves a point, but not past its neighbours, so that the curve always runs from left to right. */
export function withPointMoved(curve: Curve, index: number, [x, y]: Point, across: Span): Curve {
  const [before = -Infinity, after = Infinity] = [curve[index - 1]?.[0], curve[index + 1]?.[0]];
  const gap = 10 ** -decimalsFor(across);
  const allowed = roundedIn(across, clamp(x, before + gap, after - gap));
  const fits = before < allowed && allowed < after;
  return curve.map((point, at) => (at === index ? [fits ? allowed : point[0], y] : point));
}

export const withPoint = (curve: Curve, point: Point): Curve =>
  [...curve.filter(([x]) => x !== point[0]), point].sort((a, b) => a[0] - b[0]);

/** A point on the curve, in the middle of its widest gap. */
export function pointInWidestGap(curve: Curve, across: Span, up: Span): Point {
  const xs = [across[0], ...curve.map(([x]) => x), across[1]];
  const gaps = xs.slice(1).map((x, index): Span => [xs[index] ?? x, x]);
  const [low, high] = gaps.reduce((best, gap) => (gap[1] - gap[0] > best[1] - best[0] ? gap : best));
  const x = roundedIn(across, (low + high) / 2);
  return [x, roundedIn(up, curveAt(curve, x))];
}

export const flipped = (curve: Curve, up: Span): Curve =>
  curve.map(([x, y]) => [x, roundedIn(up, up[0] + up[1] - y)]);

/** The x at which the curve comes nearest to `y`. Of several, the one nearest to 0. */
export function xNearest(curve: Curve, y: number): number {
  const candidates = curve.slice(1).map(([x1, y1], index) => {
    const [x0, y0] = curve[index] ?? [x1, y1];
    return y0 === y1 ? clamp(0, x0, x1) : x0 + clamp(levelIn([y0, y1], y), 0, 1) * (x1 - x0);
  });
  const miss = (x: number) => Math.abs(curveAt(curve, x) - y) + 1e-6 * Math.abs(x);
  return candidates.reduce((best, x) => (miss(x) < miss(best) ? x : best));
}
