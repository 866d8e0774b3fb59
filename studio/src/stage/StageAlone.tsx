import "./stage.css";
import type { ShowView } from "../protocol";
import { useServer } from "../server/state";
import { useShot } from "../state/shots";
import { PictureCanvas } from "../widgets/PictureCanvas";
import { Backdrop, LiveCameraButton } from "./Backdrop";

/** The picture alone, for OBS or a projector. The ground is transparent, unless the address has ?backdrop. */
export function StageAlone() {
  const view = useServer((server) => server.view);
  const hasBackdrop = new URLSearchParams(location.search).has("backdrop");
  return (
    <main className="stage-alone">
      {hasBackdrop && view && <Ground view={view} />}
      <PictureCanvas />
    </main>
  );
}

function Ground({ view }: { view: ShowView }) {
  const { plate } = useShot(view).shot;
  return (
    <>
      <Backdrop view={view} />
      {plate?.live && <LiveCameraButton offersOff={false} />}
    </>
  );
}
