/** These keys are the modeller's only while it has the pointer or the focus. */

import { type RefObject, useEffect } from "react";
import { isKeyboardTaken } from "../../../keys/focus";
import type { TravelTree } from "../../../protocol";
import { sendEvents } from "./connection";
import { editBothSides, modeller, type PaneName, setModeller, type Tool } from "./modellerState";
import { TOOLS } from "./tools";

const ZOOM = 1.25;
const CAMERA_STEP_PX = 20;
const NEXT: Partial<Record<PaneName, PaneName>> = { front: "side", side: "top" };
const STEPS = { up: [0, -1], down: [0, 1], left: [-1, 0], right: [1, 0] } as const;

export const WAYS: Record<string, TravelTree["way"]> = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
};

function middle(): [number, number] {
  const { sizes, active } = modeller();
  const { width_px = 0, height_px = 0 } = sizes[active] ?? {};
  return [width_px / 2, height_px / 2];
}

const zoom = (factor: number) => sendEvents({ type: "zoom", pane: modeller().active, at: middle(), factor });

function moveCamera(way: TravelTree["way"]): void {
  const [pane, [x, y]] = [modeller().active, STEPS[way]];
  const by: [number, number][] = [[x * CAMERA_STEP_PX, y * CAMERA_STEP_PX]];
  sendEvents(
    { type: "press", pane, at: middle(), camera: "orbit" },
    { type: "drag", pane, by },
    { type: "lift" },
  );
}

function remove(): void {
  const { picked, isEditingCover, active, tool } = modeller();
  if (!picked) return;
  const { joint, feature: index } = picked;
  if (isEditingCover)
    sendEvents({ type: "cover", action: active === "profile" ? "remove ring" : "remove point" });
  else if (index !== null) editBothSides({ edit: "set_feature", joint, index, feature: null });
  else if (tool !== "eye" && tool !== "mouth") editBothSides({ edit: "remove_joint", joint });
}

function commandFor({ key, shiftKey, target }: KeyboardEvent): (() => void) | undefined {
  const { isDragging, isEditingCover, active } = modeller();
  const way = WAYS[key];
  if (key === "Escape" && isDragging) return () => sendEvents({ type: "lift", keep: false });
  if (key === "Escape") return isEditingCover ? () => setModeller({ isEditingCover: false }) : undefined;
  if (key === "Tab") {
    // Once the keyboard has the focus, Tab moves that on, and the panes come in the same order.
    const steps = !isEditingCover && (isDragging || (target === document.body && !shiftKey));
    return steps ? () => setModeller({ active: NEXT[active] ?? "front" }) : undefined;
  }
  if (way) return shiftKey ? () => moveCamera(way) : () => sendEvents({ type: "travel", way });
  if (shiftKey && /^[a-z]$/i.test(key)) return undefined;
  const tool = (Object.keys(TOOLS) as Tool[]).find((each) => TOOLS[each].key === key.toUpperCase());
  if (tool) return () => setModeller({ tool, isEditingCover: false });
  return {
    f: () => sendEvents({ type: "fit" }),
    "+": () => zoom(ZOOM),
    "=": () => zoom(ZOOM),
    "-": () => zoom(1 / ZOOM),
    delete: remove,
    backspace: remove,
  }[key.toLowerCase()];
}

export function useModellerKeys(area: RefObject<HTMLElement | null>): void {
  useEffect(() => {
    function pressKey(event: KeyboardEvent) {
      const isUnderPointer = event.target === document.body && area.current?.matches(":hover");
      const isOurs = isUnderPointer || modeller().isDragging || area.current?.matches(":focus-within");
      const isStudioShortcut = event.ctrlKey || event.metaKey || event.altKey;
      const run =
        isOurs && !isStudioShortcut && !isKeyboardTaken() && !event.defaultPrevented && commandFor(event);
      if (!run) return;
      event.preventDefault();
      run();
    }
    document.addEventListener("keydown", pressKey);
    return () => document.removeEventListener("keydown", pressKey);
  }, [area]);
}
