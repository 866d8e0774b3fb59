import { useServer } from "../server/state";
import { splitName } from "../state/fullNames";
import { learn } from "../state/learning";
import { makeButton } from "../state/rig/rigEdits";
import { rigOf } from "../state/rig/rigState";

/** A Learn button for a pose with no control. It first makes a control for the input to drive. */
export function PoseLearn({ pose }: { pose: string }) {
  const { puppet, own } = splitName(pose);

  async function bind() {
    const { view } = useServer.getState();
    const rig = view && rigOf({ view, puppet: view.puppets.find(({ name }) => name === puppet) });
    if (rig && (await makeButton(rig, own))) learn({ puppet, channel: own });
  }

  return (
    <span className="learn-buttons">
      <button
        type="button"
        className="button learn"
        aria-label={`Learn ${own}`}
        title={`Give ${own} a control, and bind a key, stick or knob to it`}
        onClick={bind}
      >
        Learn
      </button>
    </span>
  );
}
