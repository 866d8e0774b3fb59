import "./form.css";
import { RotateCcw } from "lucide-react";
import { type CSSProperties, type KeyboardEvent, useRef } from "react";
import type { AnyEdit, FormField, NumberField as NumberSetting } from "../protocol";
import { newGesture } from "../server/edits";
import { useDraft } from "../server/useDraft";
import { IconButton } from "../ui/IconButton";
import { clamp } from "../ui/numbers";
import { Select } from "../ui/Select";
import { ColorField } from "./ColorField";
import { TextField } from "./fields";
import { NumberField } from "./NumberField";

type Change = (value: FormField["value"], gesture?: string) => void;

const DRAG_ACROSS_PX = 200;
const WIDEST_SLIDER = 1000; // A wider range is only typed or dragged.
const OWN_KEYS = /^(Arrow\w+|Home|End|Enter| )$/;

/** Stops the keys that a focused control needs from reaching the puppet or the transport. */
function keepOwnKeys(event: KeyboardEvent): void {
  if (OWN_KEYS.test(event.key)) event.stopPropagation();
}

/** The changes between one `begin` and the next are one step to undo. */
function useGesture() {
  const gesture = useRef("");
  const begin = () => {
    gesture.current = newGesture();
  };
  return [gesture, begin] as const;
}

type FormProps = { fields: FormField[]; editFor: (name: string, value: FormField["value"]) => AnyEdit };

/** The settings of any kind, as Python describes them. Give it a `key` that names their owner. */
export function Form({ fields, editFor }: FormProps) {
  return (
    <div>
      {fields.map((field) => (
        <EditingRow key={field.name} field={field} editFor={editFor} />
      ))}
    </div>
  );
}

export type Answers = Record<string, FormField["value"]>;
type OptionsProps = { fields: FormField[]; answers: Answers; onChange: (answers: Answers) => void };

/** The options of an import or an export, which are no part of the show. */
export function OptionsForm({ fields, answers, onChange }: OptionsProps) {
  return (
    <div>
      {fields.map((field) => (
        <FormRow
          key={field.name}
          setting={
            { ...field, value: field.name in answers ? answers[field.name] : field.value } as FormField
          }
          change={(value) => onChange({ ...answers, [field.name]: value })}
        />
      ))}
    </div>
  );
}

function EditingRow({ field, editFor }: { field: FormField; editFor: FormProps["editFor"] }) {
  const [setting, changeDraft] = useDraft(field, ({ name, value }) => editFor(name, value));
  return (
    <FormRow
      setting={setting}
      change={(value, gesture) => changeDraft({ value } as Partial<FormField>, gesture)}
    />
  );
}

function FormRow({ setting, change }: { setting: FormField; change: Change }) {
  const reset = () => change(setting.default);
  return (
    <fieldset className="form-row" title={setting.help} onDoubleClick={reset} onKeyDown={keepOwnKeys}>
      <span className="one-line">{setting.label}</span>
      <Control setting={setting} change={change} />
      {/* Always there: Chromium ends a slider's drag when its fieldset gains a child. */}
      <IconButton
        icon={RotateCcw}
        label={`Reset ${setting.label.toLowerCase()}`}
        disabled={setting.value === setting.default}
        onClick={reset}
      />
    </fieldset>
  );
}

function Control({ setting, change }: { setting: FormField; change: Change }) {
  switch (setting.type) {
    case "number":
      return <Amount setting={setting} change={change} />;
    case "choice":
      return (
        <Select label={setting.label} options={setting.options} value={setting.value} onChange={change} />
      );
    case "switch":
      return (
        <input
          type="checkbox"
          aria-label={setting.label}
          checked={setting.value}
          onChange={({ target }) => change(target.checked)}
        />
      );
    case "text":
      return <TextField label={setting.label} value={setting.value} onChange={change} />;
    case "color":
      return (
        <div>
          <ColorField label={setting.label} value={setting.value} onChange={change} />
          <span className="quiet">{setting.value}</span>
        </div>
      );
  }
}

function Amount({ setting, change }: { setting: NumberSetting; change: Change }) {
  const { label, unit, is_whole: isWhole } = setting;
  const [minimum, maximum] = [setting.minimum ?? -Infinity, setting.maximum ?? Infinity];
  const [gesture, beginGesture] = useGesture();
  if (setting.value === null) {
    return (
      <button type="button" className="button" onClick={() => change(clamp(1, minimum, maximum))}>
        Set {label.toLowerCase()}
      </button>
    );
  }
  const span = maximum - minimum;
  const decimals = isWhole ? 0 : span < 20 ? 2 : 1;
  const levelOf = (number: number) => (number - minimum) / span;
  const levels = { "--rest": levelOf(setting.default ?? minimum), "--level": levelOf(setting.value) };
  return (
    <div>
      {span <= WIDEST_SLIDER && (
        <div className="track" style={levels as CSSProperties}>
          <input
            type="range"
            aria-label={label}
            min={minimum}
            max={maximum}
            step={10 ** -decimals}
            value={setting.value}
            onPointerDown={beginGesture}
            onKeyDown={({ key, repeat }) => {
              if (key === "Enter") change(setting.default);
              else if (!repeat) beginGesture();
            }}
            onChange={({ target }) => change(target.valueAsNumber, gesture.current)}
          />
        </div>
      )}
      <NumberField
        {...{ label, unit, minimum, maximum, decimals }}
        value={setting.value}
        step={isWhole || span > WIDEST_SLIDER ? 1 : span / DRAG_ACROSS_PX}
        onChange={(value, gesture) => change(isWhole ? Math.round(value) : value, gesture)}
        onRest={() => change(setting.default)}
      />
    </div>
  );
}
