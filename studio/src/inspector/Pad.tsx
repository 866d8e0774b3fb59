import { type KeyboardEvent, type PointerEvent, useRef } from "react";
import { Keycaps } from "../keys/Keycaps";
import type { ChannelView, Pad as PadView } from "../protocol";
import { channelScale } from "../state/channelScale";
import { followDrag } from "../ui/drag";
import { clamp, formatNumber } from "../ui/numbers";
import { ChannelLabel } from "./ChannelLabel";
import { ChannelNumber } from "./ChannelNumber";
import { useChannel } from "./useChannel";

export function Pad({ pad }: { pad: PadView }) {
  const surface = useRef<HTMLDivElement>(null);

  const painter = (channel: ChannelView, property: string) => (value: number) => {
    const { levelOf, decimals } = channelScale(channel);
    surface.current?.style.setProperty(property, clamp(levelOf(value), 0, 1).toFixed(3));
    if (channel === pad.x) surface.current?.setAttribute("aria-valuenow", formatNumber(value, decimals));
  };
  const x = useChannel(pad.x, painter(pad.x, "--x"));
  const y = useChannel(pad.y, painter(pad.y, "--y"));

  function press(event: PointerEvent) {
    if (event.button !== 0) return;
    const { left, bottom, width, height } = event.currentTarget.getBoundingClientRect();
    function move({ clientX, clientY }: { clientX: number; clientY: number }) {
      x.touch(x.scale.valueAt((clientX - left) / width));
      y.touch(y.scale.valueAt((bottom - clientY) / height));
    }
    move(event);
    followDrag(event, { move });
  }

  function rest() {
    x.rest();
    y.rest();
  }

  function pressKey(event: KeyboardEvent) {
    const steps = event.shiftKey ? 0.2 : 1;
    if (event.key === "ArrowLeft") x.step(-steps);
    else if (event.key === "ArrowRight") x.step(steps);
    else if (event.key === "ArrowDown") y.step(-steps);
    else if (event.key === "ArrowUp") y.step(steps);
    else if (event.key === "Enter") rest();
    else return;
    event.preventDefault();
  }

  return (
    <div className="pad">
      <div
        ref={surface}
        className="pad-surface"
        role="slider"
        tabIndex={0}
        aria-roledescription="two-axis pad"
        aria-label={pad.label}
        aria-valuemin={x.scale.valueAt(0)}
        aria-valuemax={x.scale.valueAt(1)}
        aria-valuenow={pad.x.rest}
        onPointerDown={press}
        onDoubleClick={rest}
        onKeyDown={pressKey}
      />
      <span className="pad-label one-line">{pad.label}</span>
      <Axis name="x" channel={pad.x} />
      <Axis name="y" channel={pad.y} />
    </div>
  );
}

function Axis({ name, channel }: { name: string; channel: ChannelView }) {
  return (
    <div className="pad-axis">
      <ChannelLabel channel={channel} text={name} />
      <Keycaps inputs={channel.inputs} />
      <ChannelNumber channel={channel} />
    </div>
  );
}
