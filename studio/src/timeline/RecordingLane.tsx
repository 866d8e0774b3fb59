import { useEffect, useRef } from "react";
import { useFrames } from "../server/frames";
import { useServer } from "../server/state";
import { useScale } from "./timelineState";
import { spanOnScreen } from "./timeScale";

/** Where the new take will land: in a layer of its own, on top. */
export function RecordingLane() {
  const bar = useRef<HTMLDivElement>(null);
  const scale = useScale();
  const from_s = useServer((server) => server.status?.transport.record_from_s ?? 0);
  const take = useServer((server) => server.status?.transport.take);

  useEffect(() => void bar.current?.closest(".timeline-scroller")?.scrollTo({ top: 0 }), []);
  useFrames(({ position_s }) => {
    const { left, width } = spanOnScreen(scale, from_s, Math.max(position_s, from_s));
    if (bar.current) Object.assign(bar.current.style, { left: `${left}px`, width: `${width}px` });
  });

  return (
    <div className="timeline-row">
      <div className="layer-header recording">
        <span className="dot" data-state="armed" />
        <span className="one-line">{take || "New take"}</span>
      </div>
      <div className="lanes">
        <div className="lane" />
        <div ref={bar} className="clip recording" />
      </div>
    </div>
  );
}
