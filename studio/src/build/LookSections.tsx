import { DrawingSections } from "../drawing/DrawingSections";
import { ModelSections } from "../model/ModelSections";
import { ModellerSections } from "../modeller/ModellerSections";
import type { PanelProps } from "../state/panelProps";
import { Disclosure } from "../ui/Disclosure";
import { MachineSections } from "./MachineSections";
import { SettingRow } from "./SettingRow";

export function LookSections({ view, puppet }: PanelProps) {
  if (!puppet) return <p className="empty">Select a puppet in the cast to change its look.</p>;
  const parts = view.show.puppets[puppet.name];
  if (parts?.body.kind === "cartoon") return <DrawingSections body={parts.body} moves={parts.moves} />;
  if (parts?.body.kind === "skeleton")
    return <ModellerSections show={view.show} body={parts.body} moves={parts.moves} />;
  if (parts?.body.kind === "model" && puppet.mapping)
    return <ModelSections view={view} puppet={puppet.name} body={parts.body} mapping={puppet.mapping} />;
  if (parts?.body.kind === "machine") return <MachineSections puppet={puppet.name} body={parts.body} />;
  return puppet.look?.sections.map(({ title, settings }) => (
    <Disclosure key={title} title={title} isOpenAtFirst>
      <div>
        {settings.map((setting) => (
          <SettingRow key={`${puppet.name} ${setting.name}`} puppet={puppet.name} setting={setting} />
        ))}
      </div>
    </Disclosure>
  ));
}
