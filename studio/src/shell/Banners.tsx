import { OctagonX, Unplug } from "lucide-react";
import { useServer } from "../server/state";
import { clearStop } from "../widgets/stop";

/** Banners for a lost connection and for STOP. */
export function Banners() {
  const isLost = useServer((server) => server.connection === "lost");
  const isLatched = useServer((server) => server.status?.stopped ?? false);
  return (
    <>
      {isLost && (
        <div className="banner" role="alert">
          <Unplug />
          <strong>Connection lost.</strong>
          <span>Reconnecting… If Marotte was closed, start it again.</span>
        </div>
      )}
      {isLatched && (
        <div className="banner stopped" role="alert">
          <OctagonX />
          <strong>STOP is latched.</strong>
          <span>Power is off, and stays off until you clear it and turn Power on.</span>
          <button type="button" className="button" onClick={clearStop}>
            Clear STOP
          </button>
        </div>
      )}
    </>
  );
}
