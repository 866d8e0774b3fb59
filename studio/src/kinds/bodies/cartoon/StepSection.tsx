import type { Step } from "../../../protocol";
import { Disclosure } from "../../../ui/Disclosure";
import { Segments } from "../../../ui/Segments";
import { counted } from "../../../ui/words";
import { Check, NumberRow, Row } from "../../../widgets/fields";
import { editCartoon, setEditor, useEditor } from "./editorState";
import { act } from "./gestures";
import { changeStep, replacePicked } from "./stepping";

const SIXTEENTHS = 16;
const MANNERS = { eased: "Eased", held: "Held" };

export function StepSection({ steps }: { steps: Step[] }) {
  const { step: index, onion, sheet } = useEditor();
  const step = steps[index];
  const { duration_s = 0.25, eased = true } = step ?? steps.at(-1) ?? {};
  const actions = step ? Object.keys({ ...step.set, ...step.nudge }).length + step.alter.length : 0;
  const button = (words: string, title: string, run: () => void) => (
    <button type="button" className="button" title={title} onClick={run}>
      {words}
    </button>
  );
  const whole = (action: "show" | "hide" | "rest") => () => editCartoon(act(action, { element: 0 }));
  return (
    <Disclosure
      title={`Step ${index + 1}: ${actions ? counted(actions, "change") : "nothing yet"}`}
      isOpenAtFirst
    >
      <div className="fields drawing-fields">
        <NumberRow
          label="Lasts"
          note="sixteenths"
          value={duration_s * SIXTEENTHS}
          rest={4}
          minimum={1}
          maximum={960}
          decimals={0}
          onChange={(count, gesture) => changeStep({ duration_s: Math.round(count) / SIXTEENTHS }, gesture)}
        />
        <Row title="Manner">
          <Segments
            label="Manner"
            options={MANNERS}
            value={eased ? "eased" : "held"}
            onChange={(manner) => changeStep({ eased: manner === "eased" })}
          />
        </Row>
        <div className="across">
          {button("Back to rest", "Returns all that this move has reshaped, to end a cycle", whole("rest"))}
          {button("Replace", "The picked symbol or text, by the pen's (S)", replacePicked)}
          {button("Show", `Shows ${sheet?.within} (_)`, whole("show"))}
          {button("Hide", `Hides ${sheet?.within} (#)`, whole("hide"))}
          <Check label="Onion skin" isOn={onion} onChange={(isOn) => setEditor({ onion: isOn })} />
        </div>
      </div>
    </Disclosure>
  );
}
