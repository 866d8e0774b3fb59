import { useEffect, useEffectEvent, useRef } from "react";
import { useFrames } from "../server/frames";
import { playheadSeconds, usePlayhead } from "../server/playhead";
import { useTransportMode } from "../server/state";
import { useScale, useTimeline } from "./timelineState";
import { isVisible, scrolledToShow, xOf } from "./timeScale";

const JUMP_S = 0.5;

export function Playhead() {
  const line = useRef<HTMLDivElement>(null);
  const last_s = useRef(0);
  const scale = useScale();

  function paint() {
    const now_s = playheadSeconds();
    // The view follows the playhead, unless the user has scrolled away from it.
    const isFollowed = isVisible(scale, last_s.current) || Math.abs(now_s - last_s.current) > JUMP_S;
    last_s.current = now_s;
    if (isFollowed && !isVisible(scale, now_s)) useTimeline.setState({ scale: scrolledToShow(scale, now_s) });
    if (line.current) line.current.style.translate = `${xOf(scale, now_s).toFixed(1)}px`;
  }
  useFrames(paint);
  // A seek shows at once, since edits go there even if the picture lags.
  const paintSeek = useEffectEvent(paint);
  useEffect(() => usePlayhead.subscribe((now, before) => now.seek !== before.seek && paintSeek()), []);

  return (
    <div className="playhead-area" style={{ width: scale.width_px }}>
      <div ref={line} className="playhead" data-mode={useTransportMode()} />
    </div>
  );
}
