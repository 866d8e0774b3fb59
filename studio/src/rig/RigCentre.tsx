import "./rig.css";
import "./graph/graph.css";
import "./curves/plot.css";
import { Drama } from "lucide-react";
import { useEffect } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { Stage } from "../stage/Stage";
import type { PanelProps } from "../state/panelProps";
import { deselect, type Rig, rigOf, select } from "../state/rig/rigState";
import { keepSelected } from "../state/selection";
import { Notices } from "../ui/Notices";
import { channelGroups, NameChooser, poseGroup } from "../widgets/NameChooser";
import { AddControl } from "./AddControl";
import { AddExpression } from "./AddExpression";
import { CloseUp } from "./CloseUp";
import { MixGraph } from "./graph/MixGraph";

// Two columns fit a small window, and a larger one gives the graph over half of what it adds.
const GRAPH_PX = 432 + 0.55 * Math.max(innerWidth - 1280, 0);

export function RigCentre(props: PanelProps) {
  const rig = rigOf(props);
  const name = rig?.name;
  useEffect(() => {
    if (name) keepSelected(name);
  }, [name]);
  if (!rig) return <Stage view={props.view} />;
  return (
    <Group className="rig">
      <Panel minSize={140}>
        <CloseUp {...props} />
      </Panel>
      <Separator className="separator" aria-label="Resize the graph" />
      <Panel defaultSize={GRAPH_PX} minSize={140} groupResizeBehavior="preserve-pixel-size">
        <GraphPanel rig={rig} />
      </Panel>
    </Group>
  );
}

function GraphPanel({ rig }: { rig: Rig }) {
  return (
    <section className="graph" aria-label="Mixes">
      <div className="graph-tools">
        <AddControl rig={rig} />
        <AddExpression puppet={rig.view} />
        <button type="button" className="button" title="Shape the puppet, and keep that" onClick={deselect}>
          <Drama />
          New pose
        </button>
        <NameChooser
          text="Find"
          groups={[
            ...channelGroups(rig, (name) => select("channel", name)),
            poseGroup(rig, (name) => select("pose", name)),
          ]}
        />
      </div>
      <div className="graph-scroll">
        <MixGraph rig={rig} />
      </div>
      <small className="graph-hint one-line">
        Drag from a control to make a mix. Click anything to edit it.
      </small>
      <Notices place="graph" />
    </section>
  );
}
