import "./inspector.css";
import type { PanelProps, Workspace } from "../shell/workspaces";
import { Notices } from "../ui/Notices";

export function Inspector({ view, puppet, panels }: PanelProps & { panels: Workspace["inspectorPanels"] }) {
  return (
    <section className="panel inspector" aria-label="Inspector">
      <h2 className="panel-title">
        Inspector
        <span className="one-line">{puppet?.name}</span>
      </h2>
      <div className="panel-body">
        {Object.entries(panels).map(([name, InspectorPanel]) => (
          <InspectorPanel key={name} view={view} puppet={puppet} />
        ))}
      </div>
      <Notices place="inspector" />
    </section>
  );
}
