import { useEffect, useRef } from "react";
import { useServer } from "../server/state";
import type { PanelProps } from "../state/panelProps";
import { mixKey } from "../state/rig/mixes";
import { type Rig, rigOf, type Selection, useRigSelection } from "../state/rig/rigState";
import { armAlso } from "../state/selection";
import { clearErrors } from "../ui/noticeStore";
import { ChannelEditor } from "./ChannelEditor";
import { MixEditor } from "./MixEditor";
import { PoseEditor } from "./PoseEditor";
import { Shaping } from "./Shaping";

export function RigInspector(props: PanelProps) {
  const rig = rigOf(props);
  const selection = useRigSelection((rigging) => rigging.selection);
  if (!rig) return <p className="empty">Add a puppet to the cast to rig it.</p>;
  return <Editor key={JSON.stringify([rig.name, selection])} rig={rig} selection={selection} />;
}

/** Mounted afresh for each selection, so it starts scrolled to the top, with no old errors. */
function Editor({ rig, selection }: { rig: Rig; selection: Selection | null }) {
  const element = useRef<HTMLDivElement>(null);
  const isArmed = useServer((server) => server.status?.armed.includes(rig.name) ?? true);
  useEffect(() => {
    element.current?.parentElement?.scrollTo(0, 0);
    clearErrors("inspector");
    clearErrors("graph");
  }, []);
  return (
    <div ref={element} className="rig-editor">
      {!isArmed && (
        <div className="not-armed">
          <small>Edits count, but sliders move it only once it is armed.</small>
          <button type="button" className="button" onClick={() => armAlso(rig.name)}>
            Arm
          </button>
        </div>
      )}
      {(selection && editorFor(rig, selection)) ?? <Shaping rig={rig} />}
    </div>
  );
}

/** The editor of the selected part, or undefined if the part has gone. */
function editorFor(rig: Rig, { kind, name }: Selection) {
  switch (kind) {
    case "channel": {
      const channel = rig.view.channels[name];
      return channel && <ChannelEditor rig={rig} name={name} channel={channel} />;
    }
    case "pose": {
      const values = rig.parts.poses[name];
      return values && <PoseEditor rig={rig} name={name} saved={values} />;
    }
    case "mix": {
      const mix = rig.parts.mixes.findLast((other) => mixKey(other) === name);
      return mix && <MixEditor rig={rig} saved={mix} />;
    }
  }
}
