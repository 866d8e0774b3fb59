import { useEffect, useRef } from "react";
import type { Transport } from "../protocol";
import { useFrames } from "../server/frames";
import { useScale } from "./timelineState";
import { spanOnScreen } from "./timeScale";

/** Where the new take will land: in a layer of its own, on top. */
export function RecordingLane({ transport }: { transport: Transport }) {
  const { lap, record_from_s, take, range_s, loop } = transport;
  const bar = useRef<HTMLDivElement>(null);
  const scale = useScale();

  useEffect(() => void bar.current?.closest(".timeline-scroller")?.scrollTo({ top: 0 }), []);
  useFrames(({ position_s }) => {
    const { left, width } = spanOnScreen(scale, record_from_s, Math.max(position_s, record_from_s));
    if (bar.current) Object.assign(bar.current.style, { left: `${left}px`, width: `${width}px` });
  });

  return (
    <div className="timeline-row">
      <div className="layer-header recording">
        <span className="dot" data-state="armed" />
        <span className="one-line">{take || "New take"}</span>
        <small>{loop ? `Pass ${lap + 1}` : range_s && "Punch in"}</small>
      </div>
      <div className="lanes">
        <div className="lane" />
        {range_s && <div className="clip punch" style={spanOnScreen(scale, ...range_s)} />}
        <div ref={bar} className="clip recording" />
      </div>
    </div>
  );
}
