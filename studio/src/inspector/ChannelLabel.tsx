import type { ChannelView } from "../protocol";
import { ChannelLearn } from "./ChannelLearn";
import { TouchMark } from "./Touches";

/** A channel's name, with Learn buttons that show while the row has the pointer or the focus. */
export function ChannelLabel({ channel, text = channel.label }: { channel: ChannelView; text?: string }) {
  return (
    <span className="channel-label">
      <span className="one-line" title={channel.name}>
        {text}
      </span>
      <TouchMark channel={channel} />
      <ChannelLearn channel={channel} />
    </span>
  );
}
