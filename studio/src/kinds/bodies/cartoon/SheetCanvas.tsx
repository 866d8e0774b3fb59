import { Maximize } from "lucide-react";
import { type PointerEvent, useEffect, useMemo, useRef, useState } from "react";
import { useDecodedCount } from "../../../picture/bitmaps";
import { buildGroup, buildShape } from "../../../picture/canvasNodes";
import { NodeCache } from "../../../picture/nodeCache";
import { paintPicture } from "../../../picture/painter";
import type { Sheet } from "../../../protocol";
import { IconButton } from "../../../ui/IconButton";
import { useSize } from "../../../ui/useSize";
import { useWheel } from "../../../ui/useWheel";
import { handleAt } from "./bones/boneGestures";
import { editor, type Point } from "./editorState";
import { boxOf, type Framing, fitting, panned, zoomed } from "./framing";
import { beginGesture, type Gesture } from "./gestures";
import { Handles } from "./Handles";
import { isBoneTool } from "./tools";
import { useCursor } from "./useCursor";

const NEAR_PX = 9;
const FINGER_NEAR_PX = 18;

/** The wheel or a pinch zooms. Two fingers, or any button but the first, pan. */
export function SheetCanvas({ sheet, backdrop }: { sheet: Sheet; backdrop: string }) {
  const area = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(area);
  const [chosen, setFraming] = useState<Framing | null>(null);
  const [trail, setTrail] = useState<Point[]>([]);
  const pointers = useRef(new Map<number, Point>());
  const gesture = useRef<Gesture>(null);
  const framing = chosen ?? fitting(sheet.box, size);
  const box = boxOf(framing, size);
  const root = useMemo(() => new NodeCache(buildShape, buildGroup).apply(sheet.root), [sheet.root]);
  const decodedCount = useDecodedCount();

  useEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (!context || size.width_px === 0) return;
    context.canvas.width = Math.round(size.width_px * devicePixelRatio);
    context.canvas.height = Math.round(size.height_px * devicePixelRatio);
    paintPicture(context, root, box);
  }, [root, box.join(), decodedCount]);

  function onSheet({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    const { left = 0, top = 0 } = area.current?.getBoundingClientRect() ?? {};
    return [box[0] + (clientX - left) * framing.scale, box[1] + (clientY - top) * framing.scale];
  }

  const begin = (at: Point, pressure = 0.5, near_px = NEAR_PX, adds = false) =>
    beginGesture({ points: [at], pressures: [pressure], near_px: near_px * framing.scale, adds }, setTrail);
  const { cursor, pressKey, hideCursor } = useCursor(framing.middle, framing.scale, begin);

  function press(event: PointerEvent) {
    event.currentTarget.setPointerCapture(event.pointerId);
    pointers.current.set(event.pointerId, [event.clientX, event.clientY]);
    hideCursor();
    gesture.current?.end(false); // A second finger means a pinch.
    const near_px = event.pointerType === "touch" ? FINGER_NEAR_PX : NEAR_PX;
    const draws = event.button === 0 && pointers.current.size === 1;
    gesture.current = draws ? begin(onSheet(event), event.pressure, near_px, event.shiftKey) : null;
  }

  function move(event: PointerEvent) {
    const was = pointers.current.get(event.pointerId);
    if (!was) {
      const isOver = isBoneTool(editor().tool) && handleAt(onSheet(event), NEAR_PX * framing.scale);
      canvas.current?.classList.toggle("over-handle", Boolean(isOver));
      return;
    }
    const other = [...pointers.current.values()].find((point) => point !== was);
    pointers.current.set(event.pointerId, [event.clientX, event.clientY]);
    if (gesture.current) {
      const fine = event.nativeEvent.getCoalescedEvents?.() ?? [];
      for (const each of fine.length > 0 ? fine : [event])
        gesture.current.extend(onSheet(each), each.pressure);
      return;
    }
    const apart = (x: number, y: number) => (other ? Math.hypot(x - other[0], y - other[1]) + 1 : 1);
    const [share, factor] = [other ? 0.5 : 1, apart(event.clientX, event.clientY) / apart(...was)];
    const [at, across_px, down_px] = [onSheet(event), event.clientX - was[0], event.clientY - was[1]];
    setFraming((now) => zoomed(panned(now ?? framing, share * across_px, share * down_px), at, factor));
  }

  function lift(event: PointerEvent) {
    pointers.current.delete(event.pointerId);
    gesture.current?.end(event.type === "pointerup");
    gesture.current = null;
  }

  useEffect(() => {
    function dropGesture({ key }: KeyboardEvent) {
      if (key !== "Escape") return;
      gesture.current?.end(false);
      gesture.current = null;
      pointers.current.clear();
    }
    document.addEventListener("keydown", dropGesture);
    return () => document.removeEventListener("keydown", dropGesture);
  }, []);

  useWheel(area, (wheel) => {
    wheel.preventDefault();
    setFraming(zoomed(framing, onSheet(wheel), Math.exp(-wheel.deltaY / 400)));
  });

  const [left, top, right, bottom] = sheet.box;
  const page = {
    left: (left - box[0]) / framing.scale,
    top: (top - box[1]) / framing.scale,
    width: (right - left) / framing.scale,
    height: (bottom - top) / framing.scale,
  };
  return (
    <div ref={area} className="sheet">
      <div className="sheet-page" style={{ ...page, background: backdrop }} />
      <canvas
        ref={canvas}
        aria-label="Sheet. The arrows move the spot, and Enter puts the pen down or lifts it."
        tabIndex={0}
        onPointerDown={press}
        onPointerMove={move}
        onPointerUp={lift}
        onPointerCancel={lift}
        onContextMenu={(event) => event.preventDefault()}
        onKeyDown={pressKey}
      />
      <Handles sheet={sheet} box={box} scale={framing.scale} trail={trail} cursor={cursor} />
      {chosen && <IconButton icon={Maximize} label="Show the whole sheet" onClick={() => setFraming(null)} />}
    </div>
  );
}
