import "./timeline.css";
import "./clips.css";
import { MoveHorizontal, ZoomIn, ZoomOut } from "lucide-react";
import { type CSSProperties, useRef } from "react";
import type { ShowView } from "../protocol";
import { playheadSeconds } from "../server/frames";
import { useTransportMode } from "../server/state";
import { IconButton } from "../ui/IconButton";
import { Notices } from "../ui/Notices";
import { clamp } from "../ui/numbers";
import { Clips } from "./Clips";
import { LayerHeader } from "./LayerHeader";
import { layersTopFirst } from "./lanes";
import { Playhead } from "./Playhead";
import { RecordingLane } from "./RecordingLane";
import { Ruler } from "./Ruler";
import { Scrollbar } from "./Scrollbar";
import { Shelf } from "./Shelf";
import { TransportBar } from "./TransportBar";
import { changeScale, fitToShow, LANE_PX } from "./timelineState";
import { xOf, zoomedAt } from "./timeScale";
import { isTaking } from "./transport";
import { useFitting, useWheel } from "./useScaling";

const ZOOM_STEP = 1.6;

function zoomAtPlayhead(factor: number): void {
  changeScale((scale) => zoomedAt(scale, clamp(xOf(scale, playheadSeconds()), 0, scale.width_px), factor));
}

export function Timeline({ view }: { view: ShowView }) {
  const body = useRef<HTMLDivElement>(null);
  const timeArea = useRef<HTMLDivElement>(null);
  useFitting(timeArea, view);
  useWheel(body, timeArea);
  const layers = layersTopFirst(view);
  const hasRecordingLane = isTaking(useTransportMode());

  return (
    <section
      className="panel timeline"
      aria-label="Timeline"
      style={{ "--lane": `${LANE_PX}px` } as CSSProperties}
    >
      <div className="timeline-bar">
        <TransportBar view={view} />
        <Shelf takes={view.shelf} />
        <IconButton icon={ZoomOut} label="Zoom out" onClick={() => zoomAtPlayhead(1 / ZOOM_STEP)} />
        <IconButton icon={ZoomIn} label="Zoom in" onClick={() => zoomAtPlayhead(ZOOM_STEP)} />
        <IconButton icon={MoveHorizontal} label="Fit to show" onClick={fitToShow} />
      </div>
      <div ref={body} className="timeline-body">
        <div className="timeline-scroller">
          <div className="timeline-row timeline-head">
            <h2 className="caption">Layers</h2>
            <div ref={timeArea}>
              <Ruler view={view} />
            </div>
          </div>
          {hasRecordingLane && <RecordingLane />}
          <div className="timeline-row timeline-layers">
            <ul aria-label="Layers">
              {layers.map((layer) => (
                <LayerHeader key={layer.name} layer={layer} />
              ))}
            </ul>
            <Clips view={view} />
          </div>
        </div>
        {layers.length === 0 && !hasRecordingLane && (
          <p className="timeline-empty">
            <span>
              Press <kbd>Shift+R</kbd> to record a take, and <kbd>Space</kbd> to finish it.
            </span>
            <span className="quiet">Or drop a sound or motion file here.</span>
          </p>
        )}
        <Playhead />
        <Scrollbar duration_s={view.duration_s} />
      </div>
      <Notices place="timeline" />
    </section>
  );
}
