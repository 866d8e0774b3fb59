import { Trash2 } from "lucide-react";
import type { ChangeLink, Link } from "../protocol";
import { sendEdit } from "../server/edits";
import { useServer } from "../server/state";
import { kindOf } from "../state/linkKinds";
import { IconButton } from "../ui/IconButton";
import { Segments } from "../ui/Segments";
import { Select } from "../ui/Select";
import { counted } from "../ui/words";
import { Check, Row, TextField } from "../widgets/fields";
import { OffsetRow } from "./BoardFields";

const SHAPES = { both: "Both", arkit: "ARKit", presets: "Presets" };

type Props = { link: Link; target: string; puppets: string[] };
type Change = (change: Omit<ChangeLink, "edit" | "to">) => void;

export function LinkFields({ link, target, puppets }: Props) {
  const kind = kindOf(target);
  const change: Change = (values) => sendEdit("inspector", { edit: "change_link", to: target, ...values });
  return (
    <fieldset className="fields link-fields" aria-label={target}>
      <div className="wide">
        <Health target={target} />
        <IconButton
          icon={Trash2}
          label={`Remove the link to ${target}`}
          onClick={() => sendEdit("inspector", { edit: "remove_link", to: target })}
        />
      </div>
      <Row title="Puppet">
        <PuppetChoice
          chosen={link.puppets}
          puppets={puppets}
          usual={kind === "vmc" ? "The first that suits" : "All"}
          onChange={(puppets) => change({ puppets })}
        />
      </Row>
      <OffsetRow to={target} offset_s={link.offset_s} />
      {kind === "osc" && <Addresses link={link} change={change} />}
      {kind === "vmc" && (
        <Row title="Face as">
          <Segments
            label="Names of the face's shapes"
            options={SHAPES}
            value={link.shapes}
            onChange={(shapes) => change({ shapes })}
          />
        </Row>
      )}
      {kind === "frames" && (
        <Row title="3D">
          <Check label="Bones and morphs" isOn={link.nodes} onChange={(nodes) => change({ nodes })} />
        </Row>
      )}
    </fieldset>
  );
}

function Health({ target }: { target: string }) {
  const devices = useServer((server) => server.status?.devices);
  const device = devices?.find(({ name }) => name.split("/")[0] === `link ${target}`);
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

function Addresses({ link: { pattern, messages }, change }: { link: Link; change: Change }) {
  return (
    <>
      <Row title="Addresses">
        <TextField
          label="Pattern of addresses"
          value={pattern}
          placeholder={messages.length ? "Only its messages" : "/marotte/{puppet}/{channel}"}
          onChange={(pattern) => change({ pattern })}
        />
      </Row>
      <small className="wide">
        {messages.length
          ? `show.toml gives it ${counted(messages.length, "message")} besides.`
          : "For several channels in one message, or another range, add messages in show.toml."}
      </small>
    </>
  );
}
