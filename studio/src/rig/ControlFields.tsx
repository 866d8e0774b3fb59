import type { AnyEdit, Control } from "../protocol";
import { useDraft } from "../server/useDraft";
import { SLIDER } from "../state/rig/rigEdits";
import { Check, NumberInput, NumberRow, Row, TextField } from "../widgets/fields";

const ENDS = [
  { key: "min", label: "Minimum", sign: -1 },
  { key: "max", label: "Maximum", sign: 1 },
] as const;

type Props = { saved: Control; editFor: (control: Control) => AnyEdit; needsEnds?: boolean };

export function ControlFields({ saved, editFor, needsEnds }: Props) {
  const [control, change] = useDraft(saved, editFor);
  const isChoice = control.choices.length > 0;

  function setChoices(text: string) {
    const choices = [...new Set(text.split(",").map((choice) => choice.trim()))].filter(Boolean);
    change({ ...SLIDER, choices, rest: isChoice && control.rest < choices.length ? control.rest : 0 });
  }

  return (
    <div className="fields">
      {!isChoice &&
        ENDS.map(({ key, label, sign }) => (
          <Row key={key} title={label}>
            {Number.isFinite(control[key]) && (
              <NumberInput
                label={label}
                value={control[key]}
                rest={SLIDER[key]}
                onChange={(end, gesture) => change({ [key]: end }, gesture)}
              />
            )}
            {!needsEnds && (
              <Check
                label={`No ${label.toLowerCase()}`}
                isOn={!Number.isFinite(control[key])}
                onChange={(isOn) => change({ [key]: control.rest + sign * (isOn ? Infinity : 1) })}
              />
            )}
          </Row>
        ))}
      <NumberRow
        label="Rest"
        value={control.rest}
        rest={0}
        decimals={isChoice ? 0 : 2}
        note={control.choices[control.rest]}
        onChange={(rest, gesture) => change({ rest }, gesture)}
      />
      {!isChoice && (
        <Row title="Unit">
          <TextField
            label="Unit"
            value={control.unit}
            placeholder="such as deg"
            onChange={(unit) => change({ unit })}
          />
        </Row>
      )}
      <Row title="Choices">
        <TextField
          label="Choices"
          value={control.choices.join(", ")}
          placeholder="such as none, hat, crown"
          onChange={setChoices}
        />
      </Row>
    </div>
  );
}
