/** The newest picture, handed to listeners once a screen refresh without passing through React's state. */

import { useEffectEvent, useLayoutEffect } from "react";
import { buildGroup, buildShape, type CanvasNode } from "../picture/canvasNodes";
import { readFloats } from "../picture/floats";
import { NodeCache } from "../picture/nodeCache";
import { takeRest_ms } from "../picture/views";
import type { PictureUpdate } from "../protocol";
import { notePictured } from "./playhead";

export type Frame = Omit<PictureUpdate, "values" | "root"> & {
  values: Float32Array;
  root: CanvasNode;
};

const nodes = new NodeCache(buildShape, buildGroup);
const listeners = new Set<(frame: Frame) => void>();
let newest: Frame | null = null;
let answersOwed: (() => void)[] = [];

/** `answer` waits for the painting, which is what holds the server to this browser's pace. */
export function receivePicture(picture: PictureUpdate, answer: () => void): void {
  newest = { ...picture, values: readFloats(picture.values), root: nodes.apply(picture.root) };
  notePictured(picture.position_s);
  if (answersOwed.push(answer) > 1) return;
  const rest_ms = takeRest_ms();
  if (rest_ms) setTimeout(() => requestAnimationFrame(paintNewest), rest_ms);
  else requestAnimationFrame(paintNewest);
}

export function forgetPictures(): void {
  nodes.clear();
  answersOwed = [];
}

function paintNewest(): void {
  for (const answer of answersOwed.splice(0)) answer();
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
