/** Sends a press in a pane, and the drag that follows. */

import type { PointerEvent as ReactPointerEvent } from "react";
import type { PressPane, TravelTree } from "../../../protocol";
import { followDrag } from "../../../ui/drag";
import { sendEvents } from "./connection";
import { modeller, type PaneName, setModeller } from "./modellerState";

const TRAVEL_STEP_PX = 32;

export function pointIn(pane: Element, { clientX, clientY }: MouseEvent): [number, number] {
  const { left, top } = pane.getBoundingClientRect();
  return [clientX - left, clientY - top];
}

/** The right button orbits where it can, and the middle one or Shift pans. */
export function pressPane(event: ReactPointerEvent, area: Element, pane: PaneName, knob = ""): void {
  if (!event.isPrimary) return;
  const { tool, isEditingCover } = modeller();
  const camera = event.shiftKey || event.button === 1 ? "pan" : event.button === 2 ? "orbit" : null;
  const press: PressPane = { type: "press", pane, at: pointIn(area, event.nativeEvent), knob, camera };
  setModeller({ active: pane });
  if (tool === "travel" && !camera && !isEditingCover) followTravel(event, press);
  else followPress(event, press);
}

function followPress(event: ReactPointerEvent, press: PressPane): void {
  let last: MouseEvent = event.nativeEvent;
  sendEvents(press);
  followDrag(event, {
    move(pointer) {
      const fine = pointer.getCoalescedEvents?.() ?? [];
      const by = (fine.length > 0 ? fine : [pointer]).map((each): [number, number] => {
        const before = last;
        last = each;
        return [each.clientX - before.clientX, each.clientY - before.clientY];
      });
      setModeller({ isDragging: true });
      sendEvents({ type: "drag", pane: modeller().active, by });
    },
    end(outcome) {
      setModeller({ isDragging: false });
      sendEvents({ type: "lift", keep: outcome !== "cancelled" });
    },
  });
}

function followTravel(event: ReactPointerEvent, press: PressPane): void {
  let [x, y] = [event.clientX, event.clientY];
  followDrag(event, {
    move({ clientX, clientY }) {
      const [across_px, down_px] = [clientX - x, clientY - y];
      if (Math.hypot(across_px, down_px) < TRAVEL_STEP_PX) return;
      const sideways: TravelTree["way"] = across_px > 0 ? "right" : "left";
      const isSideways = Math.abs(across_px) > Math.abs(down_px);
      [x, y] = [clientX, clientY];
      sendEvents({ type: "travel", way: isSideways ? sideways : down_px > 0 ? "down" : "up" });
    },
    end: (outcome) => outcome === "clicked" && sendEvents(press, { type: "lift" }),
  });
}
