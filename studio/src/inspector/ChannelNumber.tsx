import { useRef } from "react";
import type { ChannelView } from "../protocol";
import { shownUnit } from "../state/channelScale";
import { NumberField, type NumberFieldHandle } from "../widgets/NumberField";
import { useChannel } from "./useChannel";

const DRAG_PX = 200; // For the whole range.

export function ChannelNumber({ channel }: { channel: ChannelView }) {
  const field = useRef<NumberFieldHandle>(null);
  const { scale, touch, rest } = useChannel(channel, (value) => field.current?.show(value));
  return (
    <NumberField
      ref={field}
      label={`${channel.label} value`}
      unit={shownUnit(channel.unit)}
      minimum={channel.minimum}
      maximum={channel.maximum}
      step={scale.span / DRAG_PX}
      decimals={scale.decimals}
      onChange={(value) => touch(value)}
      onRest={rest}
    />
  );
}
