import "./stage.css";
import { type CSSProperties, useRef } from "react";
import { PictureCanvas } from "../picture/PictureCanvas";
import { useFrames } from "../server/frames";
import { useServer, useTransportMode } from "../server/state";
import type { PanelProps } from "../shell/panelProps";
import { setText } from "../ui/setText";
import { FirstRunHint } from "./FirstRunHint";
import { performWithPointer } from "./pointerSignals";

export function Stage({ view, puppet }: PanelProps) {
  const { width_px, height_px, backdrop } = view.show.stage;
  const mode = useTransportMode();
  const style = { "--aspect": width_px / height_px, background: backdrop } as CSSProperties;
  return (
    <section className="stage" aria-label="Stage">
      <div className="stage-frame" data-mode={mode} style={style} onPointerDown={performWithPointer}>
        <PictureCanvas />
        {mode === "counting" && <CountIn />}
        {mode === "recording" && (
          <div className="recording-badge" role="status">
            Recording
          </div>
        )}
        {view.puppets.length === 0 && (
          <p className="stage-empty">The stage is empty. Add a puppet to the cast.</p>
        )}
        <FirstRunHint puppet={puppet} />
      </div>
    </section>
  );
}

function CountIn() {
  const number = useRef<HTMLDivElement>(null);
  const from_s = useServer((server) => server.status?.transport.record_from_s ?? 0);
  useFrames(({ position_s }) => setText(number.current, String(Math.max(Math.ceil(from_s - position_s), 1))));
  return <div ref={number} className="count-in" role="timer" aria-label="Count-in" />;
}
