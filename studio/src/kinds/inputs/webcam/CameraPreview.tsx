import { useEffect, useRef } from "react";
import { cameraWatchers } from "./camera";

const WIDTH_PX = 320; // Twice the size that it is shown at.
const DOT_PX = 2;

export function CameraPreview() {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    function paint(video: HTMLVideoElement, points: number[] | null) {
      const context = canvas.current?.offsetParent ? canvas.current.getContext("2d") : null;
      if (!context) return;
      const heightPx = (WIDTH_PX * video.videoHeight) / video.videoWidth;
      Object.assign(context.canvas, { width: WIDTH_PX, height: heightPx });
      context.drawImage(video, 0, 0, WIDTH_PX, heightPx);
      context.fillStyle = getComputedStyle(context.canvas).color;
      for (let at = 0; points && at < points.length; at += 3) {
        const [x = 0, y = 0] = points.slice(at, at + 2);
        context.fillRect(x * WIDTH_PX - DOT_PX / 2, y * heightPx - DOT_PX / 2, DOT_PX, DOT_PX);
      }
    }
    cameraWatchers.add(paint);
    return () => void cameraWatchers.delete(paint);
  }, []);
  return <canvas ref={canvas} className="camera-preview" role="img" aria-label="What the camera sees" />;
}
