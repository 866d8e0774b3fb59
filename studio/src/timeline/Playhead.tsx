import { useRef } from "react";
import { useFrames } from "../server/frames";
import { useTransportMode } from "../server/state";
import { useScale, useTimeline } from "./timelineState";
import { isInSight, turnedTo, xOf } from "./timeScale";

const JUMP_S = 0.5;

export function Playhead() {
  const line = useRef<HTMLDivElement>(null);
  const last_s = useRef(0);
  const scale = useScale();

  useFrames(({ position_s }) => {
    const now_s = Math.max(position_s, 0);
    // Someone who has scrolled away from a playing playhead is left there.
    const isFollowed = isInSight(scale, last_s.current) || Math.abs(now_s - last_s.current) > JUMP_S;
    last_s.current = now_s;
    if (isFollowed && !isInSight(scale, now_s)) useTimeline.setState({ scale: turnedTo(scale, now_s) });
    if (line.current) line.current.style.translate = `${xOf(scale, now_s).toFixed(1)}px`;
  });

  return (
    <div className="playhead-area" style={{ width: scale.width_px }}>
      <div ref={line} className="playhead" data-mode={useTransportMode()} />
    </div>
  );
}
