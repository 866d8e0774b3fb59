import { useServer } from "../server/state";
import { stop } from "./stop";

export function StopButton() {
  const isLatched = useServer((server) => server.status?.stopped ?? false);
  return (
    <button
      type="button"
      className="stop-button"
      data-latched={isLatched}
      title="Stop every link now (Escape, while Power is on)"
      onClick={stop}
    >
      STOP
    </button>
  );
}
