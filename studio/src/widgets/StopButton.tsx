import { useServer } from "../server/state";
import { stop } from "./stop";

export function StopButton() {
  const isLatched = useServer((server) => server.status?.stopped ?? false);
  return (
    <button
      type="button"
      className="stop-button"
      data-latched={isLatched}
      title="Brake and hold every servo, and stop every link, now (Escape, while Power is on)"
      onClick={stop}
      // A finger makes no click while another is down.
      onPointerDown={({ pointerType }) => pointerType === "touch" && stop()}
    >
      STOP
    </button>
  );
}
