import { LearnButton } from "../learn/LearnButton";
import type { ChannelView } from "../protocol";
import { isTwoWay } from "../state/channelScale";
import { splitName } from "../state/fullNames";

export function ChannelLearn({ channel }: { channel: ChannelView }) {
  const { puppet, own } = splitName(channel.name);
  return (
    <span className="learn-buttons">
      {isTwoWay(channel) && <LearnButton puppet={puppet} channel={own} downwards />}
      <LearnButton puppet={puppet} channel={own} />
    </span>
  );
}
