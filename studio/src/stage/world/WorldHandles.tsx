import "./world.css";
import { Cloud, Cone, Lightbulb, Sun } from "lucide-react";
import { type PointerEvent, useRef } from "react";
import type { GizmoHandle, PointerDown, ShowView, WorldOutlines } from "../../protocol";
import { send } from "../../server/connection";
import { playheadSeconds } from "../../server/playhead";
import { keepSelected } from "../../state/selection";
import { followDrag } from "../../ui/drag";
import { clamp } from "../../ui/numbers";
import { useSize } from "../../ui/useSize";
import { useWheel } from "../../ui/useWheel";
import { picturePoint, useOutlines } from "../arranging";

const WHEEL_PX_TO_DOUBLE = 800;
const LIGHT_ICONS = { sun: Sun, spot: Cone, point: Lightbulb, ambient: Cloud };
const HANDLE_WORDS: Record<GizmoHandle["name"], string> = {
  x: "Move sideways",
  y: "Move up or down",
  z: "Move forward or back",
  turn: "Turn",
  scale: "Scale",
  aim: "Aim",
};

const lines = (ends: WorldOutlines["edges"] = []) => ends.map(([from, to]) => `M${from}L${to}`).join("");

/** Lies over a world. The server says where each handle is, and works out what a drag does. */
export function WorldHandles({ view, selected }: { view: ShowView; selected: string }) {
  const area = useRef<HTMLDivElement>(null);
  const world = useOutlines((outlines) => outlines.world);
  const { width_px, height_px } = view.show.stage;
  const scale = height_px / (useSize(area).height_px || height_px); // The picture's pixels in one of the page's.
  const placed = ([x, y]: [number, number]) => ({ left: x / scale, top: y / scale });

  useWheel(area, (wheel) => {
    if (wheel.ctrlKey) return; // The browser's own zoom.
    wheel.preventDefault();
    send({ type: "dolly_view", factor: 2 ** clamp(wheel.deltaY / WHEEL_PX_TO_DOUBLE, -2, 2) });
  });

  function takeHold(press: PointerEvent, wanted: Partial<PointerDown>) {
    press.stopPropagation();
    const handle =
      press.button === 1 || press.shiftKey ? "pan" : press.button === 2 || press.altKey ? "orbit" : "";
    const at = picturePoint(press, height_px);
    send({
      type: "pointer_down",
      at,
      at_s: playheadSeconds(),
      puppet: "",
      handle: "",
      ...(handle ? { handle } : wanted),
    });
    followDrag(press, {
      move: ({ clientY }, across_px) =>
        send({ type: "pointer_move", by: [across_px * scale, (clientY - press.clientY) * scale] }),
      end: (outcome) => send({ type: "pointer_up", is_kept: outcome === "dragged" }),
    });
  }

  return (
    <div
      ref={area}
      className="world-handles"
      role="application"
      aria-label="World"
      data-aside={world?.is_aside}
      onPointerDown={(press) => takeHold(press, {})}
      onContextMenu={(click) => click.preventDefault()}
    >
      <svg viewBox={`0 0 ${width_px} ${height_px}`} aria-hidden>
        <path className="grid" d={lines(world?.grid)} />
        <path className="edges" d={lines(world?.edges)} />
        {world?.lights.map(
          ({ puppet, at, towards }) =>
            towards && <polyline key={puppet} className="beam" points={`${at} ${towards}`} />,
        )}
        {world?.handles.map(({ name, line }) => (
          <polyline key={name} className="arm" data-handle={name} points={line.join(" ")} />
        ))}
      </svg>
      {world?.lights.map(({ puppet, kind, at }) => {
        const Icon = LIGHT_ICONS[kind];
        return (
          <button
            key={puppet}
            type="button"
            className="light-mark"
            style={placed(at)}
            aria-label={`Move ${puppet}`}
            aria-pressed={puppet === selected}
            title={puppet}
            onFocus={() => keepSelected(puppet)}
            onPointerDown={(press) => {
              keepSelected(puppet);
              takeHold(press, { puppet });
            }}
          >
            <Icon />
          </button>
        );
      })}
      {world?.handles.map(({ name, line }) => (
        <span
          key={name}
          className="knob"
          style={placed(line.at(-1) ?? [0, 0])}
          data-handle={name}
          title={HANDLE_WORDS[name]}
          onPointerDown={(press) => takeHold(press, { puppet: selected, handle: name })}
        />
      ))}
    </div>
  );
}
