import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import type { ChannelView, PuppetView, Step } from "../protocol";
import { sendCapture, sendEdit } from "../server/edits";
import { channelScale, shownUnit } from "../state/channelScale";
import { IconButton } from "../ui/IconButton";
import { MenuItem, Popover } from "../ui/Popover";
import { Segments } from "../ui/Segments";
import { NumberField } from "../widgets/NumberField";

const USUAL_DURATION_S = 0.25;
const VERBS = { set: "Set", nudge: "Nudge" };

type Verb = keyof typeof VERBS;
type Props = {
  puppet: PuppetView;
  move: string;
  index: number;
  step: Step;
  otherMoves: string[];
  canAmend: boolean;
};

export function StepEditor({ puppet, move, index, step, otherMoves, canAmend }: Props) {
  const place = { puppet: puppet.name, move, index };
  const setStep = (next: Step | null, gesture = "") =>
    sendEdit("moves", { edit: "set_step", ...place, step: next }, gesture);
  const change = (changes: Partial<Step>, gesture = "") => setStep({ ...step, ...changes }, gesture);
  const setAction = (verb: Verb, name: string, value: number, gesture = "") =>
    change({ [verb]: { ...step[verb], [name]: value } }, gesture);
  const removeAction = (verb: Verb, name: string) =>
    change({ [verb]: Object.fromEntries(Object.entries(step[verb]).filter(([other]) => other !== name)) });
  const unused = Object.keys(puppet.channels).filter((name) => !(name in step.set || name in step.nudge));

  return (
    <>
      <div className="editor-bar step-settings">
        <NumberField
          label="Duration"
          unit="s"
          value={step.duration_s}
          minimum={0.01}
          maximum={3600}
          step={0.01}
          decimals={2}
          onChange={(duration_s, gesture) => change({ duration_s }, gesture)}
          onRest={() => change({ duration_s: USUAL_DURATION_S })}
        />
        <Segments
          label="How the step arrives"
          options={{ eased: "Eased", held: "Held" }}
          value={step.eased ? "eased" : "held"}
          onChange={(way) => change({ eased: way === "eased" })}
        />
        <span className="spacer" />
        <button
          type="button"
          className="button"
          title="Adds what you have moved to this step"
          disabled={!canAmend}
          onClick={() => sendCapture("moves", { type: "step", ...place, amend: true })}
        >
          Amend
        </button>
        <button type="button" className="button" title="Erases this step" onClick={() => setStep(null)}>
          Erase
        </button>
      </div>
      <ul className="step-actions" aria-label="Actions">
        {(["set", "nudge"] as const).flatMap((verb) =>
          Object.entries(step[verb]).map(([name, value]) => (
            <Action
              key={`${verb} ${name}`}
              verb={VERBS[verb]}
              name={name}
              onRemove={() => removeAction(verb, name)}
            >
              <Amount
                verb={verb}
                name={name}
                channel={puppet.channels[name]}
                value={value}
                onChange={(amount, gesture) => setAction(verb, name, amount, gesture)}
              />
            </Action>
          )),
        )}
        {[...new Set(step.fire)].map((name) => (
          <Action
            key={name}
            verb="Fire"
            name={name}
            onRemove={() => change({ fire: step.fire.filter((other) => other !== name) })}
          />
        ))}
        {step.alter.map((name) => (
          <Action
            key={`alter ${name}`}
            verb="Alter"
            name={name}
            onRemove={() => change({ alter: step.alter.filter((other) => other !== name) })}
          />
        ))}
        <li className="adders">
          <Adder
            verb="Set"
            title="Set a channel"
            names={unused}
            onChoose={(name) => setAction("set", name, puppet.channels[name]?.rest ?? 0)}
          />
          <Adder
            verb="Nudge"
            title="Add to a channel at each performance"
            names={unused}
            onChoose={(name) => setAction("nudge", name, 0)}
          />
          <Adder
            verb="Fire"
            title="Fire another move"
            names={otherMoves.filter((name) => !step.fire.includes(name))}
            onChoose={(name) => change({ fire: [...step.fire, name] })}
          />
        </li>
      </ul>
    </>
  );
}

type ActionProps = { verb: string; name: string; onRemove: () => void; children?: ReactNode };

function Action({ verb, name, onRemove, children }: ActionProps) {
  return (
    <li>
      <span className="one-line" title={name}>
        <span className="quiet">{verb}</span> {name}
      </span>
      {children}
      <IconButton icon={X} label={`Remove: ${verb} ${name}`} onClick={onRemove} />
    </li>
  );
}

type AmountProps = {
  verb: Verb;
  name: string;
  channel: ChannelView | undefined;
  value: number;
  onChange: (value: number, gesture?: string) => void;
};

function Amount({ verb, name, channel, value, onChange }: AmountProps) {
  if (!channel) return null;
  const { span, decimals } = channelScale(channel);
  const { minimum, maximum, rest } =
    verb === "set" ? channel : { minimum: -Infinity, maximum: Infinity, rest: 0 };
  return (
    <NumberField
      label={`${VERBS[verb]} ${name}`}
      unit={shownUnit(channel.unit)}
      step={span / 200}
      {...{ value, minimum, maximum, decimals, onChange }}
      onRest={() => onChange(rest)}
    />
  );
}

type AdderProps = { verb: string; title: string; names: string[]; onChoose: (name: string) => void };

function Adder({ verb, title, names, onChoose }: AdderProps) {
  return (
    <Popover
      className="button plain"
      title={title}
      disabled={names.length === 0}
      face={
        <>
          <Plus />
          {verb}
        </>
      }
    >
      <h3 className="caption">{title}</h3>
      {names.map((name) => (
        <MenuItem key={name} onChoose={() => onChoose(name)}>
          <span className="one-line">{name}</span>
        </MenuItem>
      ))}
    </Popover>
  );
}
