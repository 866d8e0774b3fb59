import { Plus } from "lucide-react";
import type { NewPort, ShowView } from "../../protocol";
import { portsOf, type Wired } from "../../state/wireState";
import { MenuItem, Popover } from "../../ui/Popover";
import { capitalised } from "../../ui/words";
import { PortRow } from "./PortRow";
import { addPort, PORT_KINDS } from "./ports";

type Props = { view: ShowView; wired: Wired; chosen: number | undefined };

export function PortTable({ view, wired, chosen }: Props) {
  const { port_word, scale, new_ports } = wired.board;
  const headings = {
    Min: `One end of its travel, in ${scale.unit}`,
    Centre: "Where the channel's rest goes, if that is not half way",
    Max: `The other end, in ${scale.unit}`,
    Rev: "Turns it the other way",
    Park: "Where it wakes, and where it goes when Power is turned off",
    Speed: `The most ${scale.unit} a second`,
    Accel: `The most ${scale.unit} a second, each second`,
    Relax: "Seconds that it stands still before it goes limp. 0 is never",
  };
  return (
    <div className="ports">
      <table aria-label="Ports">
        <thead>
          <tr>
            <th className="number" colSpan={2}>
              {capitalised(port_word)}
            </th>
            <th className="follows">Follows</th>
            <th className="position">Position, {scale.unit}</th>
            {Object.entries(headings).map(([heading, meaning]) => (
              <th key={heading} data-column={heading} title={meaning}>
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {portsOf(wired).map((own) => (
            <PortRow
              key={`${wired.to} ${own.port.number} ${own.port.kind}`}
              view={view}
              own={own}
              isChosen={own.port.number === chosen}
            />
          ))}
        </tbody>
      </table>
      <footer>
        {Object.entries(new_ports).map(([kind, choices]) => (
          <AddPort key={kind} wired={wired} choices={choices} />
        ))}
        <small>
          {wired.link.ports.length
            ? "Click a row to jog it. Grey numbers are defaults."
            : "Add what is plugged into the board. A new servo has only a narrow travel."}
        </small>
      </footer>
    </div>
  );
}

function AddPort({ wired, choices }: { wired: Wired; choices: NewPort[] }) {
  const [first] = choices;
  if (!first) return null;
  const button = { className: "button", "aria-label": `Add a ${first.port.kind}` };
  const face = (
    <>
      <Plus />
      {PORT_KINDS[first.port.kind].title}
    </>
  );
  return choices.length === 1 ? (
    <button type="button" {...button} onClick={() => addPort(wired, first)}>
      {face}
    </button>
  ) : (
    <Popover {...button} face={face}>
      <h3 className="caption">Which kind is it?</h3>
      {choices.map((choice) => (
        <MenuItem key={choice.title} onChoose={() => addPort(wired, choice)}>
          {choice.title}
        </MenuItem>
      ))}
    </Popover>
  );
}
