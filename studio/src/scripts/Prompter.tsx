import { Play } from "lucide-react";
import type { ScriptView } from "../protocol";
import { send } from "../server/connection";
import { sendCommand, sendEdit } from "../server/edits";
import { playheadSeconds } from "../server/playhead";
import { useServer } from "../server/state";
import { NumberSetting } from "../widgets/NumberSetting";

export function Prompter({ script: { name, faults } }: { script: ScriptView }) {
  const isPerforming = useServer((server) => Boolean(server.status?.prompting?.line));
  const speed = useServer((server) => server.status?.prompting?.speed ?? 1);

  function cue() {
    send({ type: "let_go" });
    sendCommand("scripts", { type: "cue_script", name });
  }

  return (
    <div className="prompter">
      <div className="editor-bar">
        <button
          type="button"
          className="button primary"
          title="Performs the script now"
          disabled={faults.length > 0}
          onClick={cue}
        >
          <Play />
          Cue
        </button>
        <button
          type="button"
          className="button"
          title="Goes on from a line that repeats until released"
          disabled={!isPerforming}
          onClick={() => send({ type: "release" })}
        >
          Release
        </button>
        <button
          type="button"
          className="button"
          title="Ends the script"
          disabled={!isPerforming}
          onClick={() => send({ type: "end_script" })}
        >
          End
        </button>
      </div>
      <div className="editor-bar">
        <NumberSetting
          label="Speed"
          unit="×"
          value={speed}
          rest={1}
          minimum={0.05}
          maximum={20}
          onChange={(speed) => send({ type: "set_script_speed", speed })}
        />
        <button
          type="button"
          className="button"
          title="At the playhead, in a new layer"
          onClick={() =>
            sendEdit("scripts", { edit: "place_script", script: name, start_s: playheadSeconds() })
          }
        >
          Place on timeline
        </button>
      </div>
    </div>
  );
}
