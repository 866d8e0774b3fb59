import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { FormField, ShowView, StreamLinkView } from "../protocol";
import { sendEdit } from "../server/edits";
import { useServer } from "../server/state";
import { ErrorText } from "../ui/ErrorText";
import { IconButton } from "../ui/IconButton";
import { Select } from "../ui/Select";
import { capitalised } from "../ui/words";
import { Form } from "../widgets/Form";
import { NumberRow, Row } from "../widgets/fields";

export function OffsetRow({ to, offset_s }: { to: string; offset_s: number }) {
  return (
    <NumberRow
      label="Offset"
      unit="ms"
      note={offset_s < 0 ? "before the sound" : "after the sound"}
      value={offset_s * 1000}
      rest={0}
      minimum={-500}
      maximum={2000}
      decimals={0}
      onChange={(offset_ms, gesture) =>
        sendEdit("inspector", { edit: "change_link", to, offset_s: offset_ms / 1000 }, gesture)
      }
    />
  );
}

/** The settings that a link's kind describes. */
export function LinkForm({ to, fields }: { to: string; fields: FormField[] }) {
  if (fields.length === 0) return null;
  return (
    <div className="wide link-form">
      <Form
        key={to}
        fields={fields}
        editFor={(name, value) => ({ edit: "change_link", to, settings: { [name]: value } })}
      />
    </div>
  );
}

type StreamProps = { view: ShowView; to: string; stream: StreamLinkView };

export function StreamFields({ view, to, stream: { kind, link, form, note } }: StreamProps) {
  return (
    <fieldset className="fields link-fields" aria-label={to}>
      <Heading to={to}>
        <Health target={to} />
      </Heading>
      <Row title="Puppet">
        <PuppetChoice
          chosen={link.puppets}
          puppets={view.puppets.map(({ name }) => name)}
          usual={view.device_kinds.streams[kind]?.usual_puppets ?? ""}
          onChange={(puppets) => sendEdit("inspector", { edit: "change_link", to, puppets })}
        />
      </Row>
      <OffsetRow to={to} offset_s={link.offset_s} />
      <LinkForm to={to} fields={form} />
      {note && <small className="wide">{note}</small>}
    </fieldset>
  );
}

export function UnavailableLinkFields({ to, problem }: { to: string; problem: string }) {
  return (
    <fieldset className="fields link-fields" aria-label={to}>
      <Heading to={to}>
        <ErrorText text={`It sends nothing. ${capitalised(problem)}.`} />
      </Heading>
    </fieldset>
  );
}

function Heading({ to, children }: { to: string; children: ReactNode }) {
  return (
    <div className="wide">
      {children}
      <IconButton
        icon={Trash2}
        label={`Remove the link to ${to}`}
        onClick={() => sendEdit("inspector", { edit: "remove_link", to })}
      />
    </div>
  );
}

function Health({ target }: { target: string }) {
  const devices = useServer((server) => server.status?.devices);
  const device = devices?.find(({ name }) => `${name}/`.startsWith(`link ${target}/`));
  return <small data-ok={device?.ok}>{device?.summary ?? "Starting…"}</small>;
}

type ChoiceProps = {
  chosen: string[];
  puppets: string[];
  usual: string;
  onChange: (names: string[]) => void;
};

/** Several are chosen only in show.toml, and then show as one choice. */
function PuppetChoice({ chosen, puppets, usual, onChange }: ChoiceProps) {
  const value = chosen.join(", ");
  const names = [...new Set(["", ...puppets, value])];
  return (
    <Select
      label="Puppet that it carries"
      options={names.map((name) => [name, name || usual])}
      value={value}
      onChange={(name) => onChange(name ? [name] : [])}
    />
  );
}
