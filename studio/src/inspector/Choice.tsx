import { useRef } from "react";
import { Keycaps } from "../keys/Keycaps";
import type { ChannelView } from "../protocol";
import { ChannelLabel } from "./ChannelLabel";
import { useChannel } from "./useChannel";

export function Choice({ channel }: { channel: ChannelView }) {
  const group = useRef<HTMLFieldSetElement>(null);
  const { touch, rest } = useChannel(channel, (value) => {
    group.current?.querySelectorAll("button").forEach((button, index) => {
      button.setAttribute("aria-pressed", String(index === Math.round(value)));
    });
  });
  return (
    <div className="slider">
      <ChannelLabel channel={channel} />
      <Keycaps inputs={channel.inputs} />
      <fieldset ref={group} className="choices" aria-label={channel.label}>
        {channel.choices.map((choice, index) => (
          <button
            key={choice}
            type="button"
            className="button"
            onClick={() => touch(index)}
            onDoubleClick={rest}
          >
            <span className="one-line">{choice}</span>
          </button>
        ))}
      </fieldset>
    </div>
  );
}
