import type { PanelProps } from "../state/panelProps";
import { useChosen } from "../state/wireState";
import { Disclosure } from "../ui/Disclosure";
import { BoardFields } from "./BoardFields";
import { LinkFields } from "./LinkFields";
import { NewLink } from "./NewLink";
import { PlaylistFields } from "./PlaylistFields";
import { PortPanel } from "./ports/PortPanel";
import { StopBindings } from "./StopBindings";

export function WireSections({ view, puppet }: PanelProps) {
  const { wired, chosen } = useChosen(view);
  const puppets = view.puppets.map(({ name }) => name);
  const toPrograms = Object.entries(view.links).filter(([target]) => !(target in view.outlets));
  return (
    <>
      {chosen && (
        <PortPanel key={`${chosen.wired.to} ${chosen.port.number} ${chosen.port.kind}`} own={chosen} />
      )}
      {wired && (
        <>
          <Disclosure title={wired.board.title} isOpenAtFirst>
            <BoardFields wired={wired} />
          </Disclosure>
          <Disclosure title="STOP buttons" isOpenAtFirst>
            <StopBindings view={view} puppet={puppet} />
          </Disclosure>
        </>
      )}
      {toPrograms.map(([target, link]) => (
        <Disclosure key={target} title={target} isOpenAtFirst>
          <LinkFields link={link} target={target} puppets={puppets} />
        </Disclosure>
      ))}
      <Disclosure title="Link to another program" isOpenAtFirst={!wired}>
        <NewLink />
      </Disclosure>
      <Disclosure title="Unattended playlist" isOpenAtFirst={view.show.playlist !== null}>
        <PlaylistFields view={view} />
      </Disclosure>
    </>
  );
}
