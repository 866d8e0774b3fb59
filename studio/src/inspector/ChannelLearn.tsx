import type { ChannelView } from "../protocol";
import { LearnButton } from "../rig/LearnButton";
import { isTwoWay } from "./channelScale";
import { splitName } from "./fullNames";

export function ChannelLearn({ channel }: { channel: ChannelView }) {
  const { puppet, own } = splitName(channel.name);
  return (
    <span className="learn-buttons">
      {isTwoWay(channel) && <LearnButton puppet={puppet} channel={own} downwards />}
      <LearnButton puppet={puppet} channel={own} />
    </span>
  );
}
