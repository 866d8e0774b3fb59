import { RotateCcw } from "lucide-react";
import { type CSSProperties, type KeyboardEvent, useRef } from "react";
import type { LookSetting, NumberLook } from "../protocol";
import { newGesture } from "../server/edits";
import { useDraft } from "../server/useDraft";
import { IconButton } from "../ui/IconButton";
import { Select } from "../ui/Select";
import { ColorField } from "../widgets/ColorField";
import { NumberField } from "../widgets/NumberField";

type Change = (value: LookSetting["value"], gesture?: string) => void;

const DRAG_ACROSS_PX = 200;
const OWN_KEYS = /^(Arrow\w+|Home|End|Enter| )$/;

/** A focused control needs these, which would otherwise go to the puppet or the transport. */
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

export function SettingRow({ puppet, setting: saved }: { puppet: string; setting: LookSetting }) {
  const [setting, changeDraft] = useDraft(saved, ({ name, value }) => ({
    edit: "change_look",
    puppet,
    settings: { [name]: value },
  }));
  const change: Change = (value, gesture) => changeDraft({ value } as Partial<LookSetting>, gesture);
  const reset = () => change(setting.preset);
  return (
    <fieldset className="look-setting" onDoubleClick={reset} onKeyDown={keepOwnKeys}>
      <span className="one-line">{setting.label}</span>
      <Control setting={setting} change={change} />
      {/* Always there: Chromium ends a slider's drag when its fieldset gains a child. */}
      <IconButton
        icon={RotateCcw}
        label={`Reset ${setting.label.toLowerCase()}`}
        disabled={setting.value === setting.preset}
        onClick={reset}
      />
    </fieldset>
  );
}

function Control({ setting, change }: { setting: LookSetting; change: Change }) {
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
    case "color":
      return (
        <div>
          <ColorField label={setting.label} value={setting.value} onChange={change} />
          <span className="quiet">{setting.value}</span>
        </div>
      );
  }
}

function Amount({ setting, change }: { setting: NumberLook; change: Change }) {
  const { label, value, preset, minimum, maximum } = setting;
  const [gesture, beginGesture] = useGesture();
  const levelOf = (number: number) => (number - minimum) / (maximum - minimum);
  return (
    <div>
      <div
        className="track"
        style={{ "--rest": levelOf(preset), "--level": levelOf(value) } as CSSProperties}
      >
        <input
          type="range"
          aria-label={label}
          min={minimum}
          max={maximum}
          step={0.01}
          value={value}
          onPointerDown={beginGesture}
          onKeyDown={({ key, repeat }) => {
            if (key === "Enter") change(preset);
            else if (!repeat) beginGesture();
          }}
          onChange={({ target }) => change(target.valueAsNumber, gesture.current)}
        />
      </div>
      <NumberField
        {...{ label, value, minimum, maximum }}
        step={(maximum - minimum) / DRAG_ACROSS_PX}
        decimals={2}
        onChange={change}
        onRest={() => change(preset)}
      />
    </div>
  );
}
