import { type SubmitEvent, useState } from "react";
import { sendEdit } from "../server/edits";
import { KINDS, type Kind } from "../state/linkKinds";
import { Segments } from "../ui/Segments";
import { Row } from "../widgets/fields";

const TITLES = Object.fromEntries(Object.entries(KINDS).map(([kind, { title }]) => [kind, title])) as Record<
  Kind,
  string
>;

export function NewLink() {
  const [kind, setKind] = useState<Kind>("frames");
  const [host, setHost] = useState("127.0.0.1");
  const [port, setPort] = useState(KINDS[kind].port);

  function choose(chosen: Kind) {
    setKind(chosen);
    setPort(KINDS[chosen].port);
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    sendEdit("inspector", { edit: "add_link", to: `${kind}:${host.trim()}:${port.trim()}` });
  }

  return (
    <form className="fields link-fields" onSubmit={submit}>
      <Row title="Kind">
        <Segments label="Kind of link" options={TITLES} value={kind} onChange={choose} />
      </Row>
      <small className="wide">{KINDS[kind].about}</small>
      <Row title="To">
        <input
          className="entry"
          aria-label="Host"
          required
          value={host}
          onChange={({ target }) => setHost(target.value)}
        />
        <input
          className="entry port"
          aria-label="Port of the link"
          required
          value={port}
          onChange={({ target }) => setPort(target.value)}
        />
      </Row>
      <button type="submit" className="button primary">
        Add link
      </button>
    </form>
  );
}
