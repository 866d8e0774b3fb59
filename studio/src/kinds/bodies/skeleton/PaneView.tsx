import { type CSSProperties, type KeyboardEvent, type ReactNode, useLayoutEffect, useRef } from "react";
import { useDecodedCount } from "../../../picture/bitmaps";
import type { CanvasNode } from "../../../picture/canvasNodes";
import { paintPicture } from "../../../picture/painter";
import { clamp } from "../../../ui/numbers";
import { useSize } from "../../../ui/useSize";
import { useWheel } from "../../../ui/useWheel";
import { sendEvents } from "./connection";
import { WAYS } from "./modellerKeys";
import { type PaneName, setModeller, useModeller } from "./modellerState";
import { pointIn, pressPane } from "./panePointer";

const TITLES: Record<PaneName, [title: string, note: string]> = {
  front: ["Front", ""],
  side: ["Side", "facing →"],
  top: ["Top", "facing ↓"],
  perspective: ["Perspective", ""],
  ring: ["Ring", "seen along the connection"],
  profile: ["Silhouette", "parent → joint"],
};

export function PaneView({ name, children }: { name: PaneName; children?: ReactNode }) {
  const area = useRef<HTMLDivElement>(null);
  const size = useSize(area);
  const drawn = useModeller(({ panes }) => panes.find((pane) => pane.name === name));
  const isActive = useModeller(({ active }) => active === name);
  const [title, note] = TITLES[name];

  useLayoutEffect(() => {
    const report = (now?: typeof size) => setModeller(({ sizes }) => ({ sizes: { ...sizes, [name]: now } }));
    if (size.width_px >= 1 && size.height_px >= 1) report(size);
    return () => report();
  }, [name, size]);

  useWheel(area, (wheel) => {
    wheel.preventDefault();
    const factor = Math.exp(-clamp(wheel.deltaY, -400, 400) / 500);
    if (area.current) sendEvents({ type: "zoom", pane: name, at: pointIn(area.current, wheel), factor });
  });

  function nudge(event: KeyboardEvent, knob: string) {
    const way = WAYS[event.key];
    if (!way) return;
    event.preventDefault();
    sendEvents({ type: "nudge", pane: name, knob, way });
  }

  return (
    <section
      className={`pane ${name}`}
      aria-label={`${title} view`}
      aria-current={isActive}
      onFocus={() => setModeller({ active: name })}
    >
      <div
        ref={area}
        className="pane-area"
        role="application"
        aria-label={`${title}. The arrows travel the joints, and with Shift they move the view.`}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the modeller's keys.
        tabIndex={0}
        onPointerDown={(event) => pressPane(event, event.currentTarget, name)}
        onContextMenu={(event) => event.preventDefault()}
      >
        {drawn && <Layer node={drawn.under} {...drawn} />}
        {drawn && <Layer node={drawn.over} {...drawn} />}
      </div>
      {drawn?.knobs.map(({ label, at: [left, top], color, mark, is_picked }) => (
        <button
          key={label}
          type="button"
          className="knob"
          aria-label={label}
          aria-current={is_picked}
          title={`${label}: drag, or use the arrows`}
          style={{ left, top, "--knob": color } as CSSProperties}
          onPointerDown={(event) => area.current && pressPane(event, area.current, name, label)}
          onKeyDown={(event) => nudge(event, label)}
        >
          {mark}
        </button>
      ))}
      <header>
        <h3>{title}</h3>
        <small>{note}</small>
        {children}
      </header>
    </section>
  );
}

function Layer({ node, width_px, height_px }: { node?: CanvasNode; width_px: number; height_px: number }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const decodedCount = useDecodedCount();
  useLayoutEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (context && node) paintPicture(context, node, [0, 0, width_px, height_px]);
  }, [node, width_px, height_px, decodedCount]);
  const [width, height] = [width_px, height_px].map((side) => Math.round(side * devicePixelRatio));
  return <canvas ref={canvas} width={width} height={height} style={{ width: width_px, height: height_px }} />;
}
