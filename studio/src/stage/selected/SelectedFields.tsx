import { ArrowDown, ArrowDownToLine, ArrowUp, ArrowUpToLine, Copy, Trash2 } from "lucide-react";
import type { BlockPuppet, Place, PuppetView, ShotView, ShowView, WorldPlace } from "../../protocol";
import { playheadSeconds } from "../../server/playhead";
import { keepSelected } from "../../state/selection";
import { IconButton } from "../../ui/IconButton";
import { Segments } from "../../ui/Segments";
import { Check, NumberInput, Row, TextField } from "../../widgets/fields";
import { FactorField, PositionField } from "../../widgets/placeFields";
import { addAndSelect } from "../adding";
import { arrange, useOutlines } from "../arranging";

const ORDERS = [
  { to: "front", label: "Bring to the front", icon: ArrowUpToLine },
  { to: "forward", label: "Bring forward", icon: ArrowUp },
  { to: "backward", label: "Send backward", icon: ArrowDown },
  { to: "back", label: "Send to the back", icon: ArrowDownToLine },
] as const;

const UNKEYED = { x: 0, y: 0, z: 0, turn: 0, scale: 1, flip: 0, opacity: 1 };

type Keyed = typeof UNKEYED;
type Block = (changes: Partial<BlockPuppet>, gesture?: string) => void;
type RowProps<Own> = { puppet: PuppetView; place: Own; keyed: Keyed; block: Block };

/** The selected puppet's place, with what its keys add at the playhead. */
export function SelectedFields({
  view,
  shown,
  puppet,
}: {
  view: ShowView;
  shown: ShotView;
  puppet: PuppetView;
}) {
  const { name } = puppet;
  const flat = shown.shot.places[name];
  const standing = flat ? undefined : view.show.stage.worlds[shown.shot.world]?.places[name];
  const keyed = { ...UNKEYED, ...useOutlines((outlines) => outlines.keyed[name]) };
  const block: Block = (changes, gesture) =>
    arrange({ edit: "block_puppet", puppet: name, at_s: playheadSeconds(), ...changes }, gesture);
  const place = flat ?? standing;

  async function rename(to: string) {
    if (await arrange({ edit: "rename_puppet", puppet: name, name: to })) keepSelected(to);
  }

  function stand(where: "flat" | "world" | "") {
    const at_s = playheadSeconds();
    if (where === "world") void arrange({ edit: "stand_puppet", puppet: name, at_s });
    else void arrange({ edit: standing ? "leave_world" : "place_puppet", puppet: name, at_s });
  }

  return (
    <div className="fields arrange-fields">
      <Row title="Name">
        <TextField key={name} label="Puppet name" value={name} onChange={rename} />
        <IconButton
          icon={Copy}
          label="Duplicate"
          onClick={() => addAndSelect({ edit: "duplicate_puppet", puppet: name })}
        />
        <IconButton
          icon={Trash2}
          label="Remove"
          onClick={() => arrange({ edit: "remove_puppet", puppet: name })}
        />
      </Row>
      {flat && <FlatRows puppet={puppet} place={flat} keyed={keyed} block={block} />}
      {standing && <WorldRows puppet={puppet} place={standing} keyed={keyed} block={block} />}
      {place && !puppet.is_light && (
        <Row title="Opacity">
          <NumberInput
            label="Opacity"
            unit="%"
            value={100 * keyed.opacity}
            rest={100}
            minimum={0}
            maximum={100}
            decimals={0}
            onChange={(percent, gesture) => block({ opacity: percent / 100 }, gesture)}
          />
          <Check
            label="Mirrored"
            isOn={place.mirrored !== keyed.flip > 0.5}
            onChange={(mirrored) => block({ mirrored })}
          />
        </Row>
      )}
      {(!place || (shown.shot.world && !puppet.is_light)) && (
        <Row title="Stands">
          <Segments<"flat" | "world" | "">
            label="Stands"
            options={
              {
                ...(shown.shot.world && { world: "In the world" }),
                ...(!puppet.is_light && { flat: "Flat layer" }),
              } as never
            }
            value={flat ? "flat" : standing ? "world" : ""}
            onChange={stand}
          />
        </Row>
      )}
    </div>
  );
}

function TurnField({ turn, block }: { turn: number; block: Block }) {
  return (
    <NumberInput
      label="Turn"
      unit="°"
      value={turn}
      rest={0}
      minimum={-3600}
      maximum={3600}
      decimals={0}
      onChange={(to, gesture) => block({ turn: to }, gesture)}
    />
  );
}

function FlatRows({ puppet: { name: puppet }, place, keyed, block }: RowProps<Place>) {
  const change = (changes: { hidden?: boolean; shadow?: boolean }) =>
    arrange({ edit: "place_puppet", puppet, at_s: playheadSeconds(), ...changes });
  return (
    <>
      <Row title="Place">
        {(["x", "y"] as const).map((axis) => (
          <PositionField
            key={axis}
            label={`Place ${axis}`}
            axis={axis}
            value={place[axis] + keyed[axis]}
            onChange={(value, gesture) => block({ [axis]: value }, gesture)}
          />
        ))}
        <FactorField
          label="Place scale"
          value={place.scale * keyed.scale}
          minimum={0.01}
          maximum={100}
          onChange={(scale, gesture) => block({ scale }, gesture)}
        />
      </Row>
      <Row title="Order">
        {ORDERS.map(({ to, ...button }) => (
          <IconButton
            key={to}
            {...button}
            onClick={() => arrange({ edit: "order_puppet", puppet, at_s: playheadSeconds(), to })}
          />
        ))}
        <Check label="Hidden" isOn={place.hidden} onChange={(hidden) => change({ hidden })} />
      </Row>
      <Row title="Turn">
        <TurnField turn={keyed.turn} block={block} />
        <Check label="Shadow" isOn={place.shadow} onChange={(shadow) => change({ shadow })} />
      </Row>
    </>
  );
}

function WorldRows({ puppet: { name: puppet, is_light }, place, keyed, block }: RowProps<WorldPlace>) {
  const tilt = (forward: number, gesture?: string) =>
    arrange(
      { edit: "stand_puppet", puppet, at_s: playheadSeconds(), tilt: [forward, place.tilt[1]] },
      gesture,
    );
  return (
    <>
      <Row title="Place, m">
        {(["x", "y", "z"] as const).map((axis, index) => (
          <NumberInput
            key={axis}
            label={`Place ${axis}`}
            unit={axis}
            value={(place.at[index] ?? 0) + keyed[axis]}
            rest={0}
            minimum={-10_000}
            maximum={10_000}
            onChange={(value, gesture) => block({ [axis]: value }, gesture)}
          />
        ))}
      </Row>
      <Row title="Turn, tilt">
        <TurnField turn={place.turn + keyed.turn} block={block} />
        <NumberInput
          label="Tilt"
          unit="°"
          value={place.tilt[0]}
          rest={0}
          minimum={-360}
          maximum={360}
          decimals={0}
          onChange={tilt}
        />
      </Row>
      {!is_light && (
        <Row title="Scale">
          <NumberInput
            label="Place scale"
            unit="×"
            value={place.scale * keyed.scale}
            rest={1}
            minimum={0.001}
            maximum={10_000}
            decimals={3}
            step={0.005}
            onChange={(scale, gesture) => block({ scale }, gesture)}
          />
        </Row>
      )}
    </>
  );
}
