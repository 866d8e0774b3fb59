import { Footprints, Lightbulb } from "lucide-react";
import type { PuppetView, ShotView, ShowView } from "../../protocol";
import { send } from "../../server/connection";
import { playheadSeconds, usePlayhead } from "../../server/playhead";
import { THE_CAMERA } from "../../state/shots";
import { Segments } from "../../ui/Segments";
import { Select } from "../../ui/Select";
import { Row } from "../../widgets/fields";
import { addLight } from "../adding";
import { arrange, useWalker } from "../arranging";

type Props = { view: ShowView; puppet: PuppetView; others: PuppetView[] };

/** The last of these that has begun by the playhead. */
function useCurrent<Timed extends { time_s: number }>(all: Timed[]): Timed | undefined {
  return usePlayhead(({ time_s }) =>
    all
      .filter((each) => each.time_s <= time_s + 1e-5)
      .sort((one, other) => one.time_s - other.time_s)
      .at(-1),
  );
}

/** What the selected puppet does from the playhead on. */
export function DirectionFields({
  view,
  shown,
  puppet,
}: {
  view: ShowView;
  shown: ShotView;
  puppet: PuppetView;
}) {
  const flat = shown.shot.places;
  const isFlat = Object.hasOwn(flat, puppet.name);
  const here = isFlat ? flat : (view.show.stage.worlds[shown.shot.world]?.places ?? {});
  const others = view.puppets.filter(
    ({ name, is_light }) => name !== puppet.name && !is_light && Object.hasOwn(here, name),
  );
  return (
    <div className="fields arrange-fields">
      {!puppet.is_prop && <WalkRow view={view} puppet={puppet} />}
      {puppet.can_look && <LookRow view={view} puppet={puppet} others={others} />}
      <HoldRows view={view} puppet={puppet} others={others.filter(({ is_prop }) => !is_prop)} />
      {puppet.is_prop && !isFlat && (
        <Row title="">
          <button type="button" className="button" onClick={() => addLight(view, shown, { on: puppet.name })}>
            <Lightbulb />
            Put a light on it
          </button>
        </Row>
      )}
    </div>
  );
}

function WalkRow({ view, puppet: { name: puppet } }: Omit<Props, "others">) {
  const isWaiting = useWalker(({ walker }) => walker === puppet);
  return (
    <Row title="Goes">
      <button
        type="button"
        className="button"
        aria-pressed={isWaiting}
        onClick={() => useWalker.setState({ walker: isWaiting ? "" : puppet })}
      >
        <Footprints />
        Walk to…
      </button>
      <Segments
        label="As it moves"
        options={{ steps: "Walks", glides: "Glides" }}
        value={view.show.puppets[puppet]?.blocking || "steps"}
        onChange={(blocking) => arrange({ edit: "change_puppet", puppet, blocking })}
      />
    </Row>
  );
}

function LookRow({ view, puppet: { name: puppet }, others }: Props) {
  const eyeline = useCurrent(view.show.timeline.eyelines.filter((each) => each.puppet === puppet));
  return (
    <Row title="Looks at">
      <Select
        label="Looks at"
        options={[["", "As performed"], [THE_CAMERA, "The camera"], ...others.map(({ name }) => name)]}
        value={eyeline?.at ?? ""}
        onChange={(at) => arrange({ edit: "look_at", puppet, at, start_s: playheadSeconds() })}
      />
    </Row>
  );
}

function HoldRows({ view, puppet: { name: prop, is_prop }, others }: Props) {
  const hold = useCurrent(view.show.timeline.holds.filter((each) => each.prop === prop));
  const holder = others.find(({ name }) => name === hold?.by);
  const give = (by: string, joint?: string) =>
    arrange({
      edit: "hold_prop",
      prop,
      by,
      joint,
      start_s: playheadSeconds(),
      grip: hold?.grip,
      upright: hold?.upright,
    });
  if (others.length === 0 && !is_prop) return null;
  return (
    <>
      <Row title="Held by">
        <Select
          label="Held by"
          options={[["", "Nobody"], ...others.map(({ name }) => name)]}
          value={holder?.name ?? ""}
          onChange={give}
        />
        {hold && holder && holder.joints.length > 0 && (
          <Select
            label="Held at"
            options={[["", "In front"], ...holder.joints]}
            value={hold.joint}
            onChange={(joint) => give(holder.name, joint)}
          />
        )}
      </Row>
      {holder && (
        <Row title="">
          <button
            type="button"
            className="button snug"
            title="It goes back to its own place"
            onClick={() => give("")}
          >
            Let go here
          </button>
          <button
            type="button"
            className="button snug"
            title="It stays on the floor below"
            onClick={() => send({ type: "put_down_here", prop, at_s: playheadSeconds() })}
          >
            Put down here
          </button>
        </Row>
      )}
    </>
  );
}
