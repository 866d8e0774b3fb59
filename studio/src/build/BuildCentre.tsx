import "./build.css";
import { DrawingEditor } from "../drawing/DrawingEditor";
import { Modeller } from "../modeller/Modeller";
import { Stage } from "../stage/Stage";
import type { PanelProps } from "../state/panelProps";
import { Presets } from "./Presets";

export function BuildCentre({ view, puppet }: PanelProps) {
  if (puppet?.body === "cartoon") return <DrawingEditor view={view} puppet={puppet} />;
  const body = view.show.puppets[puppet?.name ?? ""]?.body;
  if (puppet && body?.kind === "skeleton") return <Modeller view={view} puppet={puppet.name} body={body} />;
  return (
    <div className="build">
      <div className="centre">
        <Stage view={view} />
      </div>
      {puppet?.look && <Presets puppet={puppet.name} look={puppet.look} />}
    </div>
  );
}
