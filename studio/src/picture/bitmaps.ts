/** Bitmaps are decoded in the background, so whatever shows one must paint again when it is ready. */

import { useSyncExternalStore } from "react";
import type { ImageNode } from "../protocol";

export type Bitmap = { decoded: ImageBitmap | null };

const MOST_KEPT = 512;

const recent = new Map<string, Bitmap>();
const listeners = new Set<() => void>();
let decodedCount = 0;

/** Starts decoding an image. A recent one is ready at once, so it does not flicker when it is sent again. */
export function decodeBitmap({ encoded, digest }: ImageNode): Bitmap {
  const bitmap = recent.get(digest) ?? startDecoding(encoded);
  recent.delete(digest);
  recent.set(digest, bitmap);
  for (const oldest of [...recent.keys()].slice(0, -MOST_KEPT)) recent.delete(oldest);
  return bitmap;
}

function startDecoding(encoded: Uint8Array): Bitmap {
  const bitmap: Bitmap = { decoded: null };
  void createImageBitmap(new Blob([encoded.slice()]), { premultiplyAlpha: "premultiply" }).then((decoded) => {
    bitmap.decoded = decoded;
    repaintAll();
  });
  return bitmap;
}

/** Repaints every picture, when something that one lacked has become ready. */
export function repaintAll(): void {
  decodedCount++;
  for (const listener of listeners) listener();
}

export const decodedSoFar = () => decodedCount;

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/** A number that changes, and renders the component again, each time a bitmap or the 3D painter is ready. */
export function useDecodedCount(): number {
  return useSyncExternalStore(subscribe, decodedSoFar);
}
