/** What a press, a drag and a release do with the tools of Bones. */

import type { BoneHandle } from "../../../../protocol";
import { notify } from "../../../../ui/noticeStore";
import { drawIn, editor, type Point, pendingSheet, pictureAt } from "../editorState";
import { distance, first, type Intent, isDrag, last, type Stroke, shiftedBy } from "../strokes";
import { choose, finishLimb, useBones } from "./boneState";

/** The pin or the joint under a point. */
export function handleAt(point: Point, near_px: number) {
  const { pins = [], joints = [] } = editor().sheet?.soft ?? {};
  const gap = (handle: { point: Point }) => distance(handle.point, point);
  return (editor().tool === "limb" ? [] : editor().tool === "joint" ? [...pins, ...joints] : pins)
    .filter((handle) => gap(handle) <= 1.3 * near_px)
    .sort((a, b) => gap(a) - gap(b))[0];
}

function isOnBone({ start, end }: BoneHandle, point: Point, near_px: number): boolean {
  const [toStart, toEnd, length] = [distance(start, point), distance(end, point), distance(start, end)];
  return toStart + toEnd <= Math.hypot(length, near_px);
}

async function chooseAt(stroke: Stroke): Promise<void> {
  const bone = editor().sheet?.soft.bones.find((each) => isOnBone(each, first(stroke), stroke.near_px));
  choose({ bone: bone?.name ?? "" });
  const picture = bone ? "" : await pictureAt(first(stroke), stroke.near_px);
  if (picture) drawIn(picture, false);
}

/** Resolves to null if the press makes no edit by itself. */
export async function boneIntent(start: Stroke): Promise<Intent | null> {
  await pendingSheet();
  const { tool } = editor();
  const handle = handleAt(first(start), start.near_px);
  if (handle && "bone" in handle) {
    const { bone, end, point } = handle;
    choose({ bone });
    return (stroke) =>
      isDrag(stroke) ? { edit: "move_cartoon_joint", bone, end, to: shiftedBy(point, stroke) } : null;
  }
  if (handle) {
    const { name, picture, point } = handle;
    choose({ pin: name });
    drawIn(picture, false);
    return (stroke) => (isDrag(stroke) ? { edit: "change_pin", name, at: shiftedBy(point, stroke) } : null);
  }
  if (tool === "joint") await chooseAt(start);
  if (tool !== "fixed" && tool !== "draggable" && tool !== "dangling") return null;
  const picture = await pictureAt(first(start), start.near_px);
  if (!picture) {
    notify("stage", "A pin goes into the art, so click on that.");
    return null;
  }
  drawIn(picture, false);
  return (stroke) => ({ edit: "add_pin", picture, kind: tool, at: last(stroke) });
}

export const chooseNewPin = () =>
  choose({ pin: editor().sheet?.soft.pins.findLast(({ picture }) => picture === editor().within)?.name });

let clicks = Promise.resolve();

/** A click adds a joint to the new limb, and a drag adds two. A second click on its tip finishes it. */
export function extendLimb(stroke: Stroke): Promise<void> {
  // In order, since each waits for the server to say which picture it is on.
  clicks = clicks.then(async () => {
    const tip = useBones.getState().limb.at(-1)?.point;
    const points =
      distance(first(stroke), last(stroke)) > stroke.near_px ? [first(stroke), last(stroke)] : [last(stroke)];
    const fresh = points.filter((point) => !tip || distance(point, tip) > stroke.near_px);
    if (fresh.length === 0) return finishLimb();
    for (const point of fresh) {
      const picture = await pictureAt(point, stroke.near_px);
      useBones.setState(({ limb }) => ({ bone: "", pin: "", limb: [...limb, { point, picture }] }));
    }
  });
  return clicks;
}

export const finishAfterClicks = () => void clicks.then(finishLimb);
