import { useRef } from "react";
import type { ChannelView } from "../protocol";
import { send } from "../server/connection";
import { useFrames } from "../server/frames";
import { useServer } from "../server/state";
import { channelScale } from "../state/channelScale";
import { clamp } from "../ui/numbers";

const SETTLING_MS = 500;
const ARROW_PART = 0.05;

/** Calls `paint` whenever the channel's value has changed. */
export function useLiveValue(channel: ChannelView | null, paint: (value: number) => void): void {
  const revision = useServer((server) => server.view?.revision);
  let painted: number | undefined;
  useFrames((frame) => {
    const value = channel && frame.revision === revision ? frame.values[channel.index] : undefined;
    if (value === undefined || value === painted) return;
    painted = value;
    paint(value);
  });
}

/** Calls `paint` with a channel's live value, and returns functions that touch it. */
export function useChannel(channel: ChannelView, paint: (value: number) => void) {
  const scale = channelScale(channel);
  const live = useRef(channel.rest);
  const asked = useRef({ value: channel.rest, at_ms: -Infinity });

  useLiveValue(channel, (value) => {
    live.current = value;
    paint(value);
  });

  /** Physics makes the live value lag, so quick steps build on the last one asked for. */
  const current = () =>
    performance.now() - asked.current.at_ms < SETTLING_MS ? asked.current.value : live.current;

  function touch(wanted: number, let_go = false): number {
    const value = clamp(wanted, channel.minimum, channel.maximum);
    asked.current = { value, at_ms: performance.now() };
    send({ type: "touch", values: { [channel.name]: value }, let_go });
    return value;
  }

  return {
    scale,
    current,
    touch,
    step: (steps: number) => touch(current() + steps * ARROW_PART * scale.span),
    rest: () => touch(channel.rest, true),
  };
}
