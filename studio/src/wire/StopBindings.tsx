import { X } from "lucide-react";
import { Keycaps } from "../keys/Keycaps";
import { LearnButton } from "../learn/LearnButton";
import { sendEdit } from "../server/edits";
import type { PanelProps } from "../state/panelProps";
import { IconButton } from "../ui/IconButton";

const STOP = "stop";

/** A binding has to be some puppet's, but works whoever is armed. */
export function StopBindings({ view, puppet }: PanelProps) {
  const own = Object.entries(view.show.puppets).filter(([, { guest }]) => !guest);
  const keeper = (own.find(([name]) => name === puppet?.name) ?? own[0])?.[0];
  const bound = own.flatMap(([name, { bindings }]) =>
    bindings.filter(({ move }) => move === STOP).map((was) => ({ name, was })),
  );
  return (
    <div className="stop-bindings">
      <small>Escape is STOP while Power is on. So is any button that you bind here.</small>
      {keeper && <LearnButton puppet={keeper} move={STOP} />}
      <ul>
        {bound.map(({ name, was }) => (
          <li key={`${name} ${was.input}`}>
            <Keycaps inputs={[was.input]} />
            <IconButton
              icon={X}
              label={`Unbind ${was.input} from STOP`}
              onClick={() => sendEdit("inspector", { edit: "set_binding", puppet: name, binding: null, was })}
            />
          </li>
        ))}
      </ul>
    </div>
  );
}
