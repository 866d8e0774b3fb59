import "./build.css";
import { Stage } from "../stage/Stage";
import type { PanelProps } from "../state/panelProps";
import { editorOf } from "./bodyEditors";

export function BuildCentre(panel: PanelProps) {
  const editor = editorOf(panel);
  if (editor?.Centre) return <editor.Centre {...editor.props} />;
  return (
    <div className="build">
      <div className="centre">
        <Stage view={panel.view} />
      </div>
      {editor?.UnderStage && <editor.UnderStage {...editor.props} />}
    </div>
  );
}
