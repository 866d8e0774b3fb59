import { type SubmitEvent, useState } from "react";
import type { StreamKindView } from "../protocol";
import { sendEdit } from "../server/edits";
import { Segments } from "../ui/Segments";
import { Select } from "../ui/Select";
import { Row } from "../widgets/fields";

const MOST_SEGMENTS = 3;

/** A target of the form HOST:PORT has a field for each. Any other is all in `host`. */
function placeOf(kind: StreamKindView | undefined): { host: string; port: string | null } {
  const [, host, port] = /^([^:/]+):(\d+)$/.exec(kind?.example ?? "") ?? [];
  return host && port ? { host, port } : { host: kind?.example ?? "", port: null };
}

export function NewLink({ kinds }: { kinds: Record<string, StreamKindView> }) {
  const titles = Object.entries(kinds).map(([name, { title }]): [string, string] => [name, title]);
  const [kind, setKind] = useState(titles[0]?.[0] ?? "");
  const [{ host, port }, setPlace] = useState(placeOf(kinds[kind]));

  function choose(chosen: string) {
    const usual = placeOf(kinds[chosen]);
    setKind(chosen);
    setPlace(usual.port !== null && port !== null ? { host, port: usual.port } : usual);
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    const parts = port === null ? [kind, host] : [kind, host, port];
    sendEdit("inspector", { edit: "add_link", to: parts.map((part) => part.trim()).join(":") });
  }

  const choice = { label: "Kind of link", value: kind, onChange: choose };
  return (
    <form className="fields link-fields" onSubmit={submit}>
      <Row title="Kind">
        {titles.length > MOST_SEGMENTS ? (
          <Select {...choice} options={titles} />
        ) : (
          <Segments {...choice} options={Object.fromEntries(titles)} />
        )}
      </Row>
      <small className="wide">{kinds[kind]?.about}</small>
      <Row title="To">
        <input
          className="entry"
          aria-label={port === null ? "Target" : "Host"}
          required={port !== null}
          value={host}
          onChange={({ target }) => setPlace({ host: target.value, port })}
        />
        {port !== null && (
          <input
            className="entry port"
            aria-label="Port of the link"
            required
            value={port}
            onChange={({ target }) => setPlace({ host, port: target.value })}
          />
        )}
      </Row>
      <button type="submit" className="button primary">
        Add link
      </button>
    </form>
  );
}
