import "./wire.css";
import "./ports/ports.css";
import { Plug, Plus } from "lucide-react";
import { useState } from "react";
import { useReported } from "../server/machines";
import { Stage } from "../stage/Stage";
import type { PanelProps } from "../state/panelProps";
import { chooseLink, servoLinks, useChosen, type Wired } from "../state/wireState";
import { IconButton } from "../ui/IconButton";
import { Notices } from "../ui/Notices";
import { BoardDialog } from "./BoardDialog";
import { LinkHealth, lampOf } from "./LinkHealth";
import { PortTable } from "./ports/PortTable";

export function WireCentre({ view }: PanelProps) {
  const { wired, chosen } = useChosen(view);
  const [finding, setFinding] = useState<{ moving?: Wired } | null>(null);
  return (
    <>
      {wired ? (
        <div className="wire">
          <Stage view={view} />
          <section className="board" aria-label="Board">
            <nav aria-label="Boards">
              {servoLinks(view).map((each) => (
                <BoardTab key={each.to} wired={each} isCurrent={each.to === wired.to} />
              ))}
              <IconButton icon={Plus} label="Add a board" onClick={() => setFinding({})} />
            </nav>
            <LinkHealth wired={wired} onMove={() => setFinding({ moving: wired })} />
          </section>
          <PortTable view={view} wired={wired} chosen={chosen?.port.number} />
          <Notices place="ports" />
        </div>
      ) : (
        <>
          <Stage view={view} />
          <div className="no-board">
            <p>Move real servos, lights and relays. A simulated board lets you try it with no hardware.</p>
            <button type="button" className="button primary" onClick={() => setFinding({})}>
              <Plug />
              Add a board
            </button>
          </div>
        </>
      )}
      {finding && <BoardDialog view={view} moving={finding.moving} onClose={() => setFinding(null)} />}
    </>
  );
}

function BoardTab({ wired: { to, board }, isCurrent }: { wired: Wired; isCurrent: boolean }) {
  const name = to.startsWith("simulated:") ? to.slice("simulated:".length) : board.title;
  return (
    <button
      type="button"
      className="button plain"
      title={to}
      aria-pressed={isCurrent}
      onClick={() => chooseLink(to)}
    >
      <span className="dot" data-state={useReported(to, lampOf)} />
      <span className="one-line">{name}</span>
    </button>
  );
}
