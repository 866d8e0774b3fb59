import { useRef } from "react";
import { portIn, useEachReport } from "../../server/machines";
import type { WiredPort } from "../../state/wireState";
import { clamp } from "../../ui/numbers";
import { setText } from "../../ui/setText";
import { portName } from "./ports";

function wordsFor(kind: WiredPort["port"]["kind"], sent: number | null | undefined): string {
  if (sent === undefined) return "–";
  if (sent === null) return "limp";
  if (kind === "switch") return sent ? "on" : "off";
  return kind === "dimmer" ? `${Math.round(100 * sent)}%` : sent.toFixed(0);
}

/** Where a port is, between its ends. With `isWhole`, the bar spans all that the board can send. */
export function PositionBar({ own, isWhole }: { own: WiredPort; isWhole?: boolean }) {
  const { wired, port, outlet } = own;
  const bar = useRef<HTMLDivElement>(null);
  const text = useRef<HTMLOutputElement>(null);
  const { lowest, highest } = wired.board.scale;
  const [from, to] = port.kind !== "servo" ? [0, 1] : isWhole ? [lowest, highest] : [outlet.low, outlet.high];
  const along = (position: number) => `${100 * clamp((position - from) / (to - from), 0, 1)}%`;

  useEachReport(wired.to, (report) => {
    const now = portIn(report, port.number);
    setText(text.current, now?.is_new ? "jog it" : wordsFor(port.kind, now?.sent));
    if (!bar.current) return;
    const position = now?.sent ?? now?.measured;
    bar.current.dataset.state = !now ? "off" : now.is_jogged ? "jogged" : now.sent === null ? "limp" : "on";
    // A limp servo stays where it was.
    if (typeof position === "number" || !now)
      bar.current.style.setProperty("--at", along(position ?? outlet.park));
  });

  return (
    <div ref={bar} className="position-bar" data-kind={port.kind} data-whole={isWhole}>
      <div className="rail">
        {isWhole && port.kind === "servo" && (
          <i
            className="travel"
            style={{ left: along(outlet.low), width: along(from + outlet.high - outlet.low) }}
          />
        )}
        {port.centre !== null && <i className="notch" style={{ left: along(port.centre) }} />}
        <i className="needle" />
      </div>
      <output
        ref={text}
        aria-live="off"
        aria-label={`${isWhole ? "Jogged position" : "Position"} of ${portName(own)}`}
      />
    </div>
  );
}
