import { ChevronRight, X } from "lucide-react";
import { useState } from "react";
import { Keycaps } from "../keys/Keycaps";
import type { Binding, ChannelView } from "../protocol";
import { sendEdit } from "../server/edits";
import { type Change, useDraft } from "../server/useDraft";
import { learn } from "../state/learning";
import { type Curve, type Span, xNearest } from "../state/rig/curves";
import { spanOf } from "../state/rig/mixes";
import type { Rig } from "../state/rig/rigState";
import { IconButton } from "../ui/IconButton";
import { Check, NumberInput, NumberRow, Options, Row, TextField } from "../widgets/fields";
import { CurveEditor } from "./curves/CurveEditor";

const MODES = {
  position: "The channel follows the input",
  rate: "The input sets how fast the channel travels",
  toggle: "One press turns it on, and the next off",
  trigger: "A press gives a short pulse",
};
const BOTH_WAYS: Span = [-1, 1];
const STRAIGHT: Curve = [
  [-1, -1],
  [1, 1],
];
const CALIBRATION = [
  ["low", -1],
  ["centre", 0],
  ["high", 1],
] as const;

export function BindingList({ rig, bindings }: { rig: Rig; bindings: Binding[] }) {
  return bindings.map((binding, index) => {
    const twins = bindings.slice(0, index).filter((other) => other.input === binding.input);
    return <BindingItem key={`${binding.input} ${twins.length}`} rig={rig} saved={binding} />;
  });
}

function BindingItem({ rig, saved }: { rig: Rig; saved: Binding }) {
  const [isOpen, setOpen] = useState(false);
  const edit = (binding: Binding | null) =>
    ({ edit: "set_binding", puppet: rig.name, binding, was: saved }) as const;
  const [binding, change] = useDraft(saved, edit);
  const channel = rig.view.channels[binding.channel];
  const summary = [
    channel ? binding.mode : binding.repeat ? "repeats" : "once",
    binding.invert && "inverted",
  ];
  return (
    <div className="binding">
      <div className="binding-head">
        <button
          type="button"
          aria-label={`Binding ${saved.input}`}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <ChevronRight />
          <Keycaps inputs={[saved.input]} />
          <small className="one-line">{summary.filter(Boolean).join(", ")}</small>
        </button>
        <IconButton
          icon={X}
          label={`Remove binding ${saved.input}`}
          onClick={() => sendEdit("inspector", edit(null))}
        />
      </div>
      {isOpen && (
        <div className="stack">
          {channel ? (
            <Options
              label="Mode"
              options={MODES}
              chosen={binding.mode}
              onChoose={(mode) => change({ mode })}
            />
          ) : (
            <Check
              label="Repeat while held"
              isOn={binding.repeat}
              onChange={(repeat) => change({ repeat })}
            />
          )}
          <SignalFields
            binding={binding}
            change={change}
            onCalibrate={() => learn({ puppet: rig.name, calibrate: saved })}
          />
          {channel && <BindingCurve binding={binding} channel={channel} change={change} />}
        </div>
      )}
    </div>
  );
}

type Props = { binding: Binding; change: Change<Binding> };

function SignalFields({ binding, change, onCalibrate }: Props & { onCalibrate: () => void }) {
  function calibrate(index: number, value: number, gesture?: string) {
    const calibration: Binding["calibration"] = [...binding.calibration];
    calibration[index] = value;
    change({ calibration }, gesture);
  }
  return (
    <div className="fields">
      <Row title="Input">
        <TextField label="Input" value={binding.input} onChange={(input) => input && change({ input })} />
      </Row>
      <Row title="Calibration">
        {CALIBRATION.map(([name, rest], index) => (
          <NumberInput
            key={name}
            label={`Calibration ${name}`}
            value={binding.calibration[index] ?? rest}
            rest={rest}
            onChange={(value, gesture) => calibrate(index, value, gesture)}
          />
        ))}
      </Row>
      <Row title="">
        <button type="button" className="button" onClick={onCalibrate}>
          Calibrate by moving
        </button>
      </Row>
      <Row title="Dead zone">
        <NumberInput
          label="Dead zone"
          value={binding.dead_zone}
          rest={0}
          minimum={0}
          maximum={0.95}
          onChange={(dead_zone, gesture) => change({ dead_zone }, gesture)}
        />
        <Check label="Invert" isOn={binding.invert} onChange={(invert) => change({ invert })} />
      </Row>
      {binding.channel && (
        <NumberRow
          label="Amount"
          unit={binding.mode === "rate" ? "/s" : "×"}
          note="of its reach"
          value={binding.amount}
          rest={1}
          onChange={(amount, gesture) => change({ amount }, gesture)}
        />
      )}
    </div>
  );
}

/** Frames carry no raw signals, so the dot is where the curve gives the channel's live value. */
function BindingCurve({ binding, channel, change }: Props & { channel: ChannelView }) {
  const curve = binding.curve.length > 0 ? binding.curve : STRAIGHT;
  const [low, high] = spanOf(channel);
  function liveX(value: number): number {
    const room = value > channel.rest ? high - channel.rest : channel.rest - low;
    return xNearest(curve, (value - channel.rest) / (room * binding.amount) || 0);
  }
  return (
    <CurveEditor
      label="Binding curve"
      curve={curve}
      across={{ name: "input", span: BOTH_WAYS }}
      up={{ name: binding.channel, span: BOTH_WAYS }}
      live={channel}
      liveX={liveX}
      onChange={(curve, gesture) => change({ curve }, gesture)}
    />
  );
}
