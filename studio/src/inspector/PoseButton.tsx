import { type KeyboardEvent, useEffect, useEffectEvent, useRef } from "react";
import { Keycaps } from "../keys/Keycaps";
import type { PoseButton as PoseView } from "../protocol";
import { send } from "../server/connection";
import { followDrag } from "../ui/drag";
import { useLiveValue } from "./useChannel";

const presses = (event: KeyboardEvent) => event.key === " " || event.key === "Enter";

/** Holds a pose for as long as it is pressed. It fills with the pose's live weight. */
export function PoseButton({ pose: { label, press, release, weight } }: { pose: PoseView }) {
  const button = useRef<HTMLButtonElement>(null);
  const isHeld = useRef(false);

  useLiveValue(weight, (value) => {
    const level = weight ? (value - weight.rest) / (weight.maximum - weight.rest) || 0 : 0;
    button.current?.style.setProperty("--level", level.toFixed(3));
  });

  function setHeld(held: boolean) {
    if (held === isHeld.current) return;
    isHeld.current = held;
    send({ type: "touch", values: held ? press : release, let_go: !held });
  }

  const letGo = useEffectEvent(() => setHeld(false));
  useEffect(() => () => letGo(), []);

  return (
    <button
      ref={button}
      type="button"
      className="button pose"
      aria-label={label}
      title={`Hold for ${label}`}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        setHeld(true);
        followDrag(event, { end: () => setHeld(false) });
      }}
      onKeyDown={(event) => presses(event) && setHeld(true)}
      onKeyUp={(event) => presses(event) && setHeld(false)}
      onBlur={() => setHeld(false)}
    >
      <span className="one-line">{label}</span>
      <Keycaps inputs={weight?.inputs ?? []} />
    </button>
  );
}
