/** The newest picture, handed to listeners once a screen refresh without passing through React's state. */

import { useEffectEvent, useLayoutEffect } from "react";
import { buildGroup, buildShape, type CanvasNode } from "../picture/canvasNodes";
import { readFloats } from "../picture/floats";
import { NodeCache } from "../picture/nodeCache";
import { takePaintDelay_ms } from "../picture/views";
import type { PictureUpdate } from "../protocol";
import { notePicturePosition } from "./playhead";

export type Frame = Omit<PictureUpdate, "values" | "root"> & {
  values: Float32Array;
  root: CanvasNode;
};

const nodes = new NodeCache(buildShape, buildGroup);
const listeners = new Set<(frame: Frame) => void>();
let newest: Frame | null = null;
let pendingAnswers: (() => void)[] = [];

/** Takes a new picture. `answer` is called when it is painted, which paces the server. */
export function receivePicture(picture: PictureUpdate, answer: () => void): void {
  newest = { ...picture, values: readFloats(picture.values), root: nodes.apply(picture.root) };
  notePicturePosition(picture.position_s);
  if (pendingAnswers.push(answer) > 1) return;
  const wait_ms = takePaintDelay_ms();
  if (wait_ms) setTimeout(() => requestAnimationFrame(paintNewest), wait_ms);
  else requestAnimationFrame(paintNewest);
}

export function forgetPictures(): void {
  nodes.clear();
  pendingAnswers = [];
}

function paintNewest(): void {
  for (const answer of pendingAnswers.splice(0)) answer();
  if (newest) for (const listener of listeners) listener(newest);
}

/** Calls `paint` for each frame, and again after each render, since what it paints on may have changed. */
export function useFrames(paint: (frame: Frame) => void): void {
  const listener = useEffectEvent(paint);
  useLayoutEffect(() => {
    const own = (frame: Frame) => listener(frame);
    listeners.add(own);
    return () => void listeners.delete(own);
  }, []);
  useLayoutEffect(() => {
    if (newest) paint(newest);
  });
}
