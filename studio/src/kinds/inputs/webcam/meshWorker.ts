/** Finds the face mesh in each picture that it is sent, away from the page. */
import type * as MediaPipe from "@mediapipe/face_mesh";

declare const FaceMesh: typeof MediaPipe.FaceMesh;
declare function importScripts(address: string): void;

/** x, y and z of each point, or null with no face. */
export type MeshAnswer = { points: number[] | null } | { failure: string } | "next";

const SHORTEST_FRAME_MS = 1000 / 30;

const answer = (message: MeshAnswer) => postMessage(message);
const rounded = (coordinate: number) => Math.round(coordinate * 1e5) / 1e5;

importScripts("face_mesh.js");
const mesh = new FaceMesh({ locateFile: (file) => file });
// A worker gets only WebGL 1 from the library, on which its models do not compile.
mesh.setOptions({ maxNumFaces: 1, refineLandmarks: true, useCpuInference: true } as MediaPipe.Options);
mesh.onResults(({ multiFaceLandmarks, image }) => {
  if (image instanceof ImageBitmap) image.close();
  answer({ points: multiFaceLandmarks?.[0]?.flatMap(({ x, y, z }) => [x, y, z].map(rounded)) ?? null });
});

/** In a worker, this pinned release leaves out the context `J` that it makes on its canvas `l`. */
async function start(): Promise<void> {
  await mesh.initialize();
  const { g: inside } = mesh as unknown as { g: { l: OffscreenCanvas; J: unknown } };
  inside.J = inside.l.getContext("webgl2") ?? inside.l.getContext("webgl");
}
const started = start();

addEventListener("message", async ({ data: picture }: MessageEvent<ImageBitmap>) => {
  const dueMs = performance.now() + SHORTEST_FRAME_MS;
  try {
    await started;
    await mesh.send({ image: picture as unknown as HTMLCanvasElement }); // It takes whatever WebGL does.
    // The pace is set here because a browser slows the timers of a hidden page, but not its workers'.
    setTimeout(() => answer("next"), dueMs - performance.now());
  } catch (error) {
    answer({ failure: String(error) });
  } finally {
    picture.close();
  }
});
