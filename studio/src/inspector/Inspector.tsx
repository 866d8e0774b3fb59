import "./inspector.css";
import type { PanelProps } from "../shell/panelProps";
import type { Workspace } from "../shell/workspaces";
import { Notices } from "../ui/Notices";
import { LetGoButtons } from "./Touches";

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
