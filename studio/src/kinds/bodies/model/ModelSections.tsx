import "./model.css";
import { ListPlus } from "lucide-react";
import { useState } from "react";
import type { AnyEdit, MappingView, ModelBody, PuppetView, ShowView } from "../../../protocol";
import { sendEdit } from "../../../server/edits";
import { playheadSeconds } from "../../../server/playhead";
import { Disclosure } from "../../../ui/Disclosure";
import { IconButton } from "../../../ui/IconButton";
import { Select } from "../../../ui/Select";
import { BodyForm } from "../../../widgets/BodyForm";
import { Row } from "../../../widgets/fields";
import { Terms } from "../../../widgets/Terms";

type Props = { view: ShowView; puppet: string; body: ModelBody; mapping: MappingView };

const send = (edit: AnyEdit) => sendEdit("stage", edit);

export function ModelSections({
  view,
  puppet: selected,
  body,
  mapping,
}: Omit<Props, "puppet"> & { puppet: PuppetView }) {
  const puppet = selected.name;
  return (
    <div className="model-sections">
      <p className="quiet model-summary">{mapping.summary || "No humanoid or face was recognised in it."}</p>
      <BodyForm puppet={selected} />
      {body.clips.length > 0 && <Clips {...{ view, puppet, body, mapping }} />}
      <Mapped
        groups={mapping.bones}
        mapped={body.bones}
        needed={mapping.needed}
        options={Object.keys(body.joints)}
        onChange={(bone, joint) => send({ edit: "map_bone", puppet, bone, joint })}
      />
      <Mapped
        groups={mapping.shapes}
        mapped={body.shapes}
        needed={[]}
        options={mapping.channels.map((channel) => [channel, channel.replace(/(\w+)\.(.*)/, "$2 ($1)")])}
        onChange={(shape, channel) => send({ edit: "map_shape", puppet, shape, channel })}
      />
      {body.terms.length > 0 && (
        <Disclosure title="Its terms" isOpenAtFirst={false}>
          <Terms terms={body.terms} />
        </Disclosure>
      )}
    </div>
  );
}

function Clips({ view, puppet, body, mapping }: Props) {
  const [chosen, choose] = useState("");
  const able = view.puppets.filter(({ is_humanoid }) => is_humanoid && mapping.is_humanoid);
  const performer = able.find(({ name }) => name === chosen)?.name ?? puppet;
  return (
    <Disclosure title="Clips" isOpenAtFirst>
      {able.length > 1 && (
        <div className="fields">
          <Row title="Played by">
            <Select
              label="Played by"
              options={able.map(({ name }) => name)}
              value={performer}
              onChange={choose}
            />
          </Row>
        </div>
      )}
      <ul className="model-clips">
        {body.clips.map((clip) => (
          <li key={clip}>
            <span className="one-line">{clip}</span>
            <IconButton
              icon={ListPlus}
              label={`Place ${clip} at the playhead`}
              onClick={() =>
                send({ edit: "place_animation", puppet, clip, performer, start_s: playheadSeconds() })
              }
            />
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}

type MappedProps = {
  groups: Record<string, string[]>;
  mapped: Record<string, string>;
  needed: string[];
  options: (string | [string, string])[];
  onChange: (role: string, name: string | null) => void;
};

function Mapped({ groups, mapped, needed, options, onChange }: MappedProps) {
  return Object.entries(groups).map(([title, roles]) => (
    <Disclosure
      key={title}
      title={`${title}: ${roles.filter((role) => role in mapped).length} of ${roles.length}`}
      isOpenAtFirst={false}
    >
      <div className="fields mapping">
        {roles.map((role) => (
          <Row key={role} title={role}>
            <Select
              label={role}
              options={[["", needed.includes(role) ? "None: a humanoid needs it" : "None"], ...options]}
              value={mapped[role] ?? ""}
              onChange={(name) => onChange(role, name || null)}
            />
          </Row>
        ))}
      </div>
    </Disclosure>
  ));
}
