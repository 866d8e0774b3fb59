import "./stage.css";
import { PictureCanvas } from "../picture/PictureCanvas";

/** The picture alone on a transparent ground, for OBS or a projector. */
export function StageAlone() {
  return (
    <main className="stage-alone">
      <PictureCanvas />
    </main>
  );
}
