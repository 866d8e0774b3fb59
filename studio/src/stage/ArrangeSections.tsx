import { ArrowDown, ArrowDownToLine, ArrowUp, ArrowUpToLine, Clapperboard, Trash2 } from "lucide-react";
import { Fragment } from "react";
import type { AnyEdit, FrameShot, Place, PlacePuppet, ShotView, ShowView } from "../protocol";
import { sendEdit } from "../server/edits";
import { playheadSeconds } from "../server/playhead";
import type { PanelProps } from "../state/panelProps";
import { lastCut, MAIN_SHOT, useEditedShot } from "../state/shots";
import { addCut, addShot } from "../timeline/stage/editing";
import { Disclosure } from "../ui/Disclosure";
import { IconButton } from "../ui/IconButton";
import { Check } from "../widgets/fields";
import { NumberField } from "../widgets/NumberField";
import { FactorField, PositionField } from "../widgets/placeFields";
import { BackdropFields } from "./BackdropFields";

const SIDES = [
  { key: "width_px", label: "Stage width", rest: 1920 },
  { key: "height_px", label: "Stage height", rest: 1080 },
] as const;

const ORDERS = [
  { to: "front", label: "Bring to the front", icon: ArrowUpToLine },
  { to: "forward", label: "Bring forward", icon: ArrowUp },
  { to: "backward", label: "Send backward", icon: ArrowDown },
  { to: "back", label: "Send to the back", icon: ArrowDownToLine },
] as const;

const AXES = ["x", "y"] as const;

const arrange = (edit: AnyEdit, gesture = "") => sendEdit("inspector", edit, gesture);

export function ArrangeSections({ view, puppet }: PanelProps) {
  const shown = useEditedShot(view);
  const place = puppet && shown.shot.places[puppet.name];
  return (
    <>
      <Disclosure title="Shot" isOpenAtFirst>
        <ShotFields view={view} shown={shown} />
      </Disclosure>
      {place && (
        <Disclosure title="Puppet in this shot" isOpenAtFirst>
          <PlaceFields puppet={puppet.name} place={place} />
        </Disclosure>
      )}
      <Disclosure title="Backdrop" isOpenAtFirst>
        <BackdropFields view={view} shown={shown} />
      </Disclosure>
      <Disclosure title="Stage" isOpenAtFirst>
        <SizeFields view={view} />
      </Disclosure>
    </>
  );
}

function ShotFields({ view, shown: { name: shot, shot: framed } }: { view: ShowView; shown: ShotView }) {
  const seen = view.show.timeline.cuts.map(({ time_s }) => lastCut(view, time_s).shot);
  const unused = Object.keys(view.show.stage.shots).filter((name) => !seen.includes(name));
  const frame = (camera: Partial<FrameShot>, gesture: string) =>
    arrange({ edit: "frame_shot", at_s: playheadSeconds(), ...camera }, gesture);
  const isMain = shot === MAIN_SHOT;
  async function rename(field: HTMLInputElement) {
    const name = field.value.trim();
    if (name !== shot && !(await arrange({ edit: "change_shot", shot, name }))) field.value = shot;
  }
  return (
    <div className="fields arrange-fields">
      <span>Name</span>
      <div>
        <input
          key={shot}
          className="entry"
          aria-label="Shot name"
          title={isMain ? "The main shot shows until the first cut" : undefined}
          defaultValue={shot}
          disabled={isMain}
          maxLength={200}
          onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
          onBlur={({ target }) => rename(target)}
        />
        <IconButton icon={Clapperboard} label="New shot from the playhead" onClick={addShot} />
        <IconButton
          icon={Trash2}
          label="Remove this shot and its cuts"
          disabled={isMain}
          onClick={() => arrange({ edit: "remove_shot", shot })}
        />
      </div>
      <span>Camera</span>
      <div>
        {AXES.map((axis) => (
          <PositionField
            key={axis}
            label={`Camera ${axis}`}
            axis={axis}
            value={framed.camera[axis]}
            onChange={(value, gesture) => frame({ [axis]: value }, gesture)}
          />
        ))}
        <FactorField
          label="Camera zoom"
          value={framed.camera.zoom}
          minimum={0.1}
          maximum={20}
          onChange={(zoom, gesture) => frame({ zoom }, gesture)}
        />
      </div>
      {unused.map((name, row) => (
        <Fragment key={name}>
          <span title="No cut leads to it">{row === 0 && "Unused"}</span>
          <div>
            <span className="one-line unused-shot" title={name}>
              {name}
            </span>
            <IconButton
              icon={Clapperboard}
              label={`Cut to ${name} at the playhead`}
              onClick={() => addCut(name)}
            />
            <IconButton
              icon={Trash2}
              label={`Remove ${name}`}
              onClick={() => arrange({ edit: "remove_shot", shot: name })}
            />
          </div>
        </Fragment>
      ))}
    </div>
  );
}

function PlaceFields({ puppet, place }: { puppet: string; place: Place }) {
  const change = (changes: Partial<PlacePuppet>, gesture = "") =>
    arrange({ edit: "place_puppet", puppet, at_s: playheadSeconds(), ...changes }, gesture);
  return (
    <div className="fields arrange-fields">
      <span>Place</span>
      <div>
        {AXES.map((axis) => (
          <PositionField
            key={axis}
            label={`Place ${axis}`}
            axis={axis}
            value={place[axis]}
            onChange={(value, gesture) => change({ [axis]: value }, gesture)}
          />
        ))}
        <FactorField
          label="Place scale"
          value={place.scale}
          minimum={0.01}
          maximum={100}
          onChange={(scale, gesture) => change({ scale }, gesture)}
        />
      </div>
      <span>Order</span>
      <div>
        {ORDERS.map(({ to, ...button }) => (
          <IconButton
            key={to}
            {...button}
            onClick={() => arrange({ edit: "order_puppet", puppet, at_s: playheadSeconds(), to })}
          />
        ))}
      </div>
      <span />
      <div>
        <Check label="Mirrored" isOn={place.mirrored} onChange={(mirrored) => change({ mirrored })} />
        <Check label="Hidden" isOn={place.hidden} onChange={(hidden) => change({ hidden })} />
      </div>
    </div>
  );
}

function SizeFields({ view }: { view: ShowView }) {
  return (
    <div className="fields">
      <span>Size</span>
      <div>
        {SIDES.map(({ key, label, rest }) => {
          const change = (side_px: number, gesture?: string) =>
            arrange({ edit: "change_stage", [key]: side_px }, gesture);
          return (
            <NumberField
              key={key}
              label={label}
              value={view.show.stage[key]}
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
    </div>
  );
}
