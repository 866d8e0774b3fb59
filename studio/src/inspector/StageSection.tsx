import { useRef } from "react";
import type { Place } from "../protocol";
import { newGesture, sendEdit } from "../server/edits";
import type { PanelProps } from "../shell/panelProps";
import { Disclosure } from "../ui/Disclosure";
import { NumberField } from "../ui/NumberField";

const SIDES = [
  { key: "width_px", label: "Stage width", rest: 1920 },
  { key: "height_px", label: "Stage height", rest: 1080 },
] as const;

const PLACE_FIELDS = {
  x: { unit: "x", rest: 0, minimum: -100 },
  y: { unit: "y", rest: 0, minimum: -100 },
  scale: { unit: "×", rest: 1, minimum: 0.01 },
};

export function StageSection({ view, puppet }: PanelProps) {
  const { stage } = view.show;
  return (
    <Disclosure title="Stage" isOpenAtFirst>
      <div className="fields">
        <span>Size</span>
        <div>
          {SIDES.map(({ key, label, rest }) => {
            const change = (side_px: number, gesture?: string) =>
              sendEdit("inspector", { edit: "change_stage", [key]: side_px }, gesture);
            return (
              <NumberField
                key={key}
                label={label}
                value={stage[key]}
                unit="px"
                minimum={16}
                maximum={8192}
                step={2}
                decimals={0}
                onChange={change}
                onRest={() => change(rest)}
              />
            );
          })}
        </div>
        <span>Backdrop</span>
        <Backdrop color={stage.backdrop} />
        {puppet && (
          <>
            <span>Place</span>
            <div>
              <PlaceField puppet={puppet.name} part="x" place={stage.places[puppet.name]} />
              <PlaceField puppet={puppet.name} part="y" place={stage.places[puppet.name]} />
            </div>
            <span>Scale</span>
            <div>
              <PlaceField puppet={puppet.name} part="scale" place={stage.places[puppet.name]} />
            </div>
          </>
        )}
      </div>
    </Disclosure>
  );
}

function Backdrop({ color }: { color: string }) {
  const gesture = useRef("");
  return (
    <div>
      <input
        type="color"
        aria-label="Backdrop"
        ref={(input) => {
          // Not `value`, which would pull the open picker back after each change until the show followed.
          if (input) input.value = color;
        }}
        onClick={() => {
          gesture.current = newGesture();
        }}
        onChange={({ target }) =>
          sendEdit("inspector", { edit: "change_stage", backdrop: target.value }, gesture.current)
        }
      />
      <span className="quiet">{color}</span>
    </div>
  );
}

function PlaceField({ puppet, part, place }: { puppet: string; part: keyof Place; place?: Place }) {
  const { unit, rest, minimum } = PLACE_FIELDS[part];
  const change = (value: number, gesture?: string) =>
    sendEdit("inspector", { edit: "place_puppet", puppet, [part]: value }, gesture);
  return (
    <NumberField
      label={`Place ${part}`}
      value={place?.[part] ?? rest}
      unit={unit}
      minimum={minimum}
      maximum={100}
      step={0.005}
      decimals={2}
      onChange={change}
      onRest={() => change(rest)}
    />
  );
}
