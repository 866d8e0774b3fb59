import "../inspector/inspector.css";
import { LetGoButtons } from "../inspector/Touches";
import type { PanelProps } from "../state/panelProps";
import { Notices } from "../ui/Notices";
import type { Workspace } from "./workspaces";

export function Inspector({ view, puppet, panels }: PanelProps & { panels: Workspace["inspectorPanels"] }) {
  return (
    <section className="panel inspector" aria-label="Inspector">
      <div className="panel-title">
        <h2>Inspector</h2>
        <span className="one-line">{puppet?.name}</span>
        {puppet && <LetGoButtons puppet={puppet} />}
      </div>
      <div className="panel-body">
        {Object.entries(panels).map(([name, InspectorPanel]) => (
          <InspectorPanel key={name} view={view} puppet={puppet} />
        ))}
      </div>
      <Notices place="inspector" />
    </section>
  );
}
