import "./moves.css";
import { Group, Panel, Separator } from "react-resizable-panels";
import { Scripts } from "../scripts/Scripts";
import { Stage } from "../stage/Stage";
import type { PanelProps } from "../state/panelProps";
import { Problems } from "../widgets/Problems";
import { Moves } from "./Moves";

export function MovesWorkspace({ view, puppet }: PanelProps) {
  return (
    <Group className="moves-workspace">
      <Panel minSize={280}>
        <Group orientation="vertical">
          <Panel minSize={100}>
            <div className="centre">
              <Problems problems={view.problems} />
              <Stage view={view} />
            </div>
          </Panel>
          <Separator className="separator" aria-label="Resize the moves" />
          <Panel defaultSize={200} minSize={110} groupResizeBehavior="preserve-pixel-size">
            <Moves key={puppet?.name} view={view} puppet={puppet} />
          </Panel>
        </Group>
      </Panel>
      <Separator className="separator" aria-label="Resize the script" />
      <Panel defaultSize="37%" minSize={250}>
        <Scripts view={view} />
      </Panel>
    </Group>
  );
}
