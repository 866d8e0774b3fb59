import { type CSSProperties, type KeyboardEvent, type PointerEvent, useRef } from "react";
import { Keycaps } from "../keys/Keycaps";
import type { ChannelView } from "../protocol";
import { channelScale, isBounded } from "../state/channelScale";
import { followDrag } from "../ui/drag";
import { formatNumber } from "../ui/numbers";
import { ChannelLabel } from "./ChannelLabel";
import { ChannelNumber } from "./ChannelNumber";
import { useChannel } from "./useChannel";

const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

/** The bar is the live value. An unbounded channel has a wheel instead, which turns from where it is. */
export function Slider({ channel }: { channel: ChannelView }) {
  const track = useRef<HTMLDivElement>(null);
  const { levelOf, valueAt, span, decimals } = channelScale(channel);
  const hasEnds = isBounded(channel);
  const { current, touch, step, rest } = useChannel(channel, (value) => {
    track.current?.style.setProperty("--level", levelOf(value).toFixed(4));
    track.current?.setAttribute("aria-valuenow", formatNumber(value, decimals));
  });

  function press(event: PointerEvent<HTMLDivElement>) {
    if (event.button !== 0) return;
    const { style } = event.currentTarget;
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const from = hasEnds ? valueAt((event.clientX - left) / width) : current();
    const reach = (value: number) => style.setProperty("--hand", String(levelOf(touch(value))));
    reach(from);
    followDrag(event, {
      move: (_, across_px) => reach(from + (span * across_px) / width),
      end: () => style.removeProperty("--hand"),
    });
  }

  function pressKey(event: KeyboardEvent) {
    const steps = STEPS[event.key];
    if (steps) step(event.shiftKey ? steps / 5 : steps);
    else if (event.key === "Enter") rest();
    else return;
    event.preventDefault();
  }

  return (
    <div className="slider">
      <ChannelLabel channel={channel} />
      <Keycaps inputs={channel.inputs} />
      <ChannelNumber channel={channel} />
      <div
        ref={track}
        className={hasEnds ? "track" : "wheel"}
        style={{ "--rest": levelOf(channel.rest) } as CSSProperties}
        role="slider"
        tabIndex={0}
        aria-label={channel.label}
        aria-valuemin={hasEnds ? channel.minimum : undefined}
        aria-valuemax={hasEnds ? channel.maximum : undefined}
        aria-valuenow={channel.rest}
        onPointerDown={press}
        onDoubleClick={rest}
        onKeyDown={pressKey}
      />
    </div>
  );
}
