import { create } from "zustand";
import { persist } from "zustand/middleware";
import { send } from "../../../server/connection";
import { messageOf } from "../../../server/http";
import { cameraProblem, INSECURE, playCamera } from "../../../tracking/cameraStream";
import type { MeshAnswer } from "./meshWorker";

type Camera = { isOn: boolean; problem: string; cameras: MediaDeviceInfo[]; cameraId: string };
type Watcher = (video: HTMLVideoElement, points: number[] | null) => void;

export const useCamera = create<Camera>(() => ({ isOn: false, problem: "", cameras: [], cameraId: "" }));
const useWish = create(persist(() => ({ cameraId: "" }), { name: "camera" }));

/** Each is told of every picture that has been looked at. */
export const cameraWatchers = new Set<Watcher>();

let running: AbortController | null = null;

export function stopCamera(problem = ""): void {
  running?.abort();
  send({ type: "camera_off" });
  useCamera.setState({ isOn: false, problem });
}

export function chooseCamera(cameraId: string): void {
  useWish.setState({ cameraId });
  send({ type: "set_neutral", forget: true }); // It sees the face from elsewhere.
  startCamera();
}

export async function startCamera(): Promise<void> {
  if (!navigator.mediaDevices) return stopCamera(INSECURE);
  running?.abort();
  running = new AbortController();
  const { signal } = running;
  const fail = (problem: string) => signal.aborted || stopCamera(problem);
  useCamera.setState({ isOn: true, problem: "" });
  try {
    const { video, ...found } = await playCamera(await openCamera(), signal, fail);
    useCamera.setState(found);
    trackFace(video, signal, fail);
  } catch (error) {
    fail(cameraProblem(error));
  }
}

function openCamera(): Promise<MediaStream> {
  const wanted = { width: 640, height: 480, frameRate: 30 };
  const open = (video: MediaTrackConstraints) => navigator.mediaDevices.getUserMedia({ video });
  const { cameraId } = useWish.getState();
  // A browser may pass over a camera that is only preferred, and the chosen one may have been unplugged.
  return open(cameraId ? { ...wanted, deviceId: { exact: cameraId } } : wanted).catch((error) =>
    error.name === "OverconstrainedError" ? open(wanted) : Promise.reject(error),
  );
}

function trackFace(video: HTMLVideoElement, signal: AbortSignal, fail: (problem: string) => void): void {
  const worker = new Worker(new URL("./meshWorker.ts", import.meta.url));
  const failed = (cause: string) => fail(`Face tracking failed. It needs a browser with WebGL. (${cause})`);
  const sendPicture = () =>
    createImageBitmap(video).then(
      (picture) => worker.postMessage(picture, [picture]),
      (error) => failed(messageOf(error)),
    );
  signal.addEventListener("abort", () => worker.terminate());
  worker.onerror = ({ message }) => failed(message ?? "Its files did not load.");
  worker.onmessage = ({ data }: MessageEvent<MeshAnswer>) => {
    if (signal.aborted) return;
    if (data === "next") sendPicture();
    else if ("failure" in data) failed(data.failure);
    else {
      send({ type: "landmarks", points: data.points, aspect: video.videoWidth / video.videoHeight });
      for (const watcher of cameraWatchers) watcher(video, data.points);
    }
  };
  sendPicture();
}
