import "./machine.css";
import { Trash2 } from "lucide-react";
import type { Control, MachineBody } from "../../../protocol";
import { ControlFields } from "../../../rig/ControlFields";
import { sendEdit } from "../../../server/edits";
import { SLIDER } from "../../../state/rig/rigEdits";
import { IconButton } from "../../../ui/IconButton";
import { NamePopover } from "../../../ui/NamePopover";
import { TextField } from "../../../widgets/fields";

export function MachineSections({ puppet, body }: { puppet: string; body: MachineBody }) {
  const setting = (name: string, channel: Control | null) =>
    ({ edit: "set_machine_channel", puppet, name, channel }) as const;
  return (
    <>
      <div className="machine-head">
        <small>A channel for each thing that moves. Patch them to ports in Wire.</small>
        <NamePopover
          noun="channel"
          words="Channel"
          example="wing"
          taken={Object.keys(body.channels)}
          onName={(name) => sendEdit("inspector", setting(name, SLIDER))}
        />
      </div>
      {Object.entries(body.channels).map(([name, channel]) => (
        <fieldset key={`${puppet} ${name}`} className="machine-channel" aria-label={`Channel ${name}`}>
          <header>
            <TextField
              label="Name"
              value={name}
              onChange={(to) => sendEdit("inspector", { edit: "rename_machine_channel", puppet, name, to })}
            />
            <IconButton
              icon={Trash2}
              label={`Remove channel ${name}`}
              onClick={() => sendEdit("inspector", setting(name, null))}
            />
          </header>
          <ControlFields saved={channel} editFor={(changed) => setting(name, changed)} needsEnds />
        </fieldset>
      ))}
    </>
  );
}
