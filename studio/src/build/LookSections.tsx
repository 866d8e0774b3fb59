import { DrawingSections } from "../drawing/DrawingSections";
import { ModelSections } from "../model/ModelSections";
import { ModellerSections } from "../modeller/ModellerSections";
import type { PanelProps } from "../state/panelProps";
import { Disclosure } from "../ui/Disclosure";
import { Form } from "../widgets/Form";
import { MachineSections } from "./MachineSections";

export function LookSections({ view, puppet }: PanelProps) {
  if (!puppet) return <p className="empty">Select a puppet in the cast to change its look.</p>;
  const parts = view.show.puppets[puppet.name];
  if (parts?.body.kind === "cartoon") return <DrawingSections body={parts.body} moves={parts.moves} />;
  if (parts?.body.kind === "skeleton")
    return <ModellerSections show={view.show} body={parts.body} moves={parts.moves} />;
  if (parts?.body.kind === "model" && puppet.mapping)
    return <ModelSections view={view} puppet={puppet.name} body={parts.body} mapping={puppet.mapping} />;
  if (parts?.body.kind === "machine") return <MachineSections puppet={puppet.name} body={parts.body} />;
  return puppet.look?.sections.map(({ title, fields }) => (
    <Disclosure key={title} title={title} isOpenAtFirst>
      <Form
        key={puppet.name}
        fields={fields}
        editFor={(name, value) => ({ edit: "change_look", puppet: puppet.name, settings: { [name]: value } })}
      />
    </Disclosure>
  ));
}
