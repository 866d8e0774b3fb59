import { splitName } from "../inspector/fullNames";
import { useServer } from "../server/state";
import { learn } from "./learning";
import { makeButton } from "./rigEdits";
import { rigOf } from "./rigState";

/** An input needs a control to drive, so a pose that has none is given one first. */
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
