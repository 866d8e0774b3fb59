import { useRef } from "react";
import { Keycaps } from "../keys/Keycaps";
import { PoseLearn } from "../learn/PoseLearn";
import type { PoseButton as PoseView } from "../protocol";
import { send } from "../server/connection";
import { useHold } from "../state/useHold";
import { ChannelLearn } from "./ChannelLearn";
import { TouchMark } from "./Touches";
import { useLiveValue } from "./useChannel";

/** Holds a pose for as long as it is pressed. It fills with the pose's live weight. */
export function PoseButton({
  pose: { label, pose, press, release, weight },
}: {
  pose: Omit<PoseView, "type">;
}) {
  const button = useRef<HTMLButtonElement>(null);
  const hold = useHold((isHeld) =>
    send({
      type: "touch",
      values: isHeld ? press : release,
      let_go: !isHeld,
      if_lost: isHeld ? release : {},
    }),
  );

  useLiveValue(weight, (value) => {
    const level = weight ? (value - weight.rest) / (weight.maximum - weight.rest) || 0 : 0;
    button.current?.style.setProperty("--level", level.toFixed(3));
  });

  return (
    <div className="held">
      <button
        ref={button}
        type="button"
        className="button pose"
        aria-label={label}
        title={`Hold for ${label}`}
        {...hold}
      >
        <span className="one-line">{label}</span>
        <Keycaps inputs={weight?.inputs ?? []} />
      </button>
      {weight && <TouchMark channel={weight} />}
      {weight ? <ChannelLearn channel={weight} /> : <PoseLearn pose={pose} />}
    </div>
  );
}
