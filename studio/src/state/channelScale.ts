import type { ChannelView } from "../protocol";
import { clamp } from "../ui/numbers";

type Range = Pick<ChannelView, "minimum" | "maximum" | "rest" | "unit"> & Partial<Pick<ChannelView, "reach">>;

export const isBounded = ({ minimum, maximum }: Range) => Number.isFinite(maximum - minimum);

export const isTwoWay = ({ minimum, maximum, rest }: Range) => minimum < rest && rest < maximum;

export const shownUnit = (unit: string) => (/^deg(rees)?$/.test(unit) ? "°" : unit);

/** Maps a channel's values to a slider's levels, from 0 to 1. An infinite end is `reach` from rest. */
export function channelScale({ minimum, maximum, rest, unit, reach: given }: Range) {
  const reach = given ?? (shownUnit(unit) === "°" ? 180 : 1);
  const low = Number.isFinite(minimum) ? minimum : rest - reach;
  const span = (Number.isFinite(maximum) ? maximum : rest + reach) - low || 1;
  return {
    span,
    decimals: clamp(2 - Math.floor(Math.log10(span)), 0, 6),
    levelOf: (value: number) => (value - low) / span,
    valueAt: (level: number) => clamp(low + level * span, minimum, maximum),
  };
}
