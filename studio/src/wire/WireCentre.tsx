import "./wire.css";
import "./ports/ports.css";
import { Plug, Plus } from "lucide-react";
import { useState } from "react";
import { useReported } from "../server/machines";
import { Stage } from "../stage/Stage";
import type { PanelProps } from "../state/panelProps";
import { boardsOf, chooseLink, type ShownBoard, useChosen } from "../state/wireState";
import { IconButton } from "../ui/IconButton";
import { Notices } from "../ui/Notices";
import { BoardDialog } from "./BoardDialog";
import { LinkHealth, lampOf } from "./LinkHealth";
import { PortTable } from "./ports/PortTable";

export function WireCentre({ view }: PanelProps) {
  const { owner, chosen } = useChosen(view);
  const [finding, setFinding] = useState<{ moving?: ShownBoard } | null>(null);
  return (
    <>
      {owner ? (
        <div className="wire">
          <Stage view={view} />
          <section className="board" aria-label="Board">
            <nav aria-label="Boards">
              {boardsOf(view).map((each) => (
                <BoardTab key={each.to} owner={each} isCurrent={each.to === owner.to} />
              ))}
              <IconButton icon={Plus} label="Add a board" onClick={() => setFinding({})} />
            </nav>
            <LinkHealth owner={owner} onMove={() => setFinding({ moving: owner })} />
          </section>
          <PortTable view={view} owner={owner} chosen={chosen?.port.number} />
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

function BoardTab({ owner: { to, name }, isCurrent }: { owner: ShownBoard; isCurrent: boolean }) {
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
