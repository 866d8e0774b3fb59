import { type FormEvent, useState } from "react";
import type { ShowView, Visiting } from "../protocol";
import { ErrorText } from "../ui/ErrorText";
import { Select } from "../ui/Select";
import { useCommand } from "./useCommand";

export function VisitSection({ visiting, view }: { visiting: Visiting; view: ShowView }) {
  const [ask, refusal] = useCommand();
  const [invitation, setInvitation] = useState("");
  const [puppet, setPuppet] = useState("");
  const [name, setName] = useState(view.name);
  const own = view.puppets.filter(({ name, is_camera }) => !is_camera && !view.show.puppets[name]?.guest);
  const isAtHome = visiting.state === "home" || visiting.state === "refused";

  function join(event: FormEvent) {
    event.preventDefault();
    ask({ type: "join_stage", invitation: invitation.trim() + (puppet && `/${puppet}`), name });
  }

  return (
    <section aria-label="Another's stage">
      <h3 className="caption">Another's stage</h3>
      {isAtHome ? (
        <form onSubmit={join}>
          <input
            className="entry"
            aria-label="The host's invitation"
            placeholder="Paste the host's invitation"
            required
            value={invitation}
            onChange={({ target }) => setInvitation(target.value)}
          />
          <div className="guests-row">
            <label>
              Name
              <input className="entry" value={name} onChange={({ target }) => setName(target.value)} />
            </label>
            <Select
              label="Puppets to bring"
              options={[
                ["", "Bring all puppets"],
                ...own.map(({ name }): [string, string] => [name, `Bring ${name}`]),
              ]}
              value={puppet}
              onChange={setPuppet}
            />
            <button type="submit" className="button">
              Join
            </button>
          </div>
          <p className="quiet">The host gets a copy of each puppet's body and files, and may keep it.</p>
        </form>
      ) : (
        <div className="guests-row">
          <span className="dot" data-state={visiting.state === "on stage" ? "well" : "warning"} />
          <span role="status">{visiting.summary}</span>
          <button type="button" className="button" onClick={() => ask({ type: "join_stage" })}>
            Leave
          </button>
        </div>
      )}
      <ErrorText text={refusal || (visiting.state === "refused" ? visiting.summary : "")} />
    </section>
  );
}
