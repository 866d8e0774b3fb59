import { Box, Plus, Trash2 } from "lucide-react";
import type { AddLight, AimShot, LightWorld, ShotView, ShowView, Viewpoint } from "../../protocol";
import { playheadSeconds } from "../../server/playhead";
import { IconButton } from "../../ui/IconButton";
import { MenuItem, Popover } from "../../ui/Popover";
import { Select } from "../../ui/Select";
import { capitalised } from "../../ui/words";
import { ColorField } from "../../widgets/ColorField";
import { Check, NumberInput, Row } from "../../widgets/fields";
import { addLight } from "../adding";
import { arrange } from "../arranging";

const PRESETS: LightWorld["preset"][] = ["day", "dusk", "night", "theatre"];
const LIGHTS: NonNullable<AddLight["type"]>[] = ["sun", "spot", "point", "ambient"];
const USUAL_FLOOR = "#8a8f98";

type Props = { view: ShowView; shown: ShotView };

/** Rows for a shot's camera in its world. */
export function CameraRows({ view, shown, camera }: Props & { camera: Viewpoint }) {
  const aim = (changes: Partial<AimShot>, gesture = "") =>
    arrange({ edit: "aim_shot", at_s: playheadSeconds(), ...changes }, gesture);
  const places = view.show.stage.worlds[shown.shot.world]?.places ?? {};
  const followed = view.puppets.filter(({ name, is_light }) => !is_light && Object.hasOwn(places, name));
  return (
    <>
      <Row title="Lens">
        <NumberInput
          label="Focal length"
          unit="mm"
          value={camera.focal_mm}
          rest={40}
          minimum={8}
          maximum={600}
          decimals={0}
          onChange={(focal_mm, gesture) => aim({ focal_mm }, gesture)}
        />
      </Row>
      <Row title="Follows">
        <Select
          label="Camera follows"
          options={[["", "Nobody"], ...followed.map(({ name }) => name)]}
          value={camera.follow}
          onChange={(follow) => aim({ follow })}
        />
      </Row>
    </>
  );
}

export function WorldFields({ view, shown }: Props) {
  const { worlds } = view.show.stage;
  const [name, names] = [shown.shot.world, Object.keys(worlds)];
  const world = worlds[name];
  const choose = (chosen: string) =>
    arrange({ edit: "choose_world", at_s: playheadSeconds(), world: chosen });
  const change = (changes: { floor?: string; haze_m?: number }, gesture = "") =>
    arrange({ edit: "change_world", at_s: playheadSeconds(), ...changes }, gesture);
  const unused = names.filter((each) => !view.shots.some(({ shot }) => shot.world === each));
  let number = 2;
  while (names.includes(`world ${number}`)) number++;

  return (
    <div className="fields arrange-fields">
      {!world && (
        <>
          <small className="wide">In a world, puppets share one floor, its lights and a real camera.</small>
          <div className="wide">
            <button
              type="button"
              className="button"
              onClick={() => arrange({ edit: "enter_world", at_s: playheadSeconds() })}
            >
              <Box />
              Move the puppets into a world
            </button>
          </div>
        </>
      )}
      {world && (
        <>
          <Row title="Lighting">
            {PRESETS.map((preset) => (
              <button
                key={preset}
                type="button"
                className="button snug"
                onClick={() => arrange({ edit: "light_world", at_s: playheadSeconds(), preset })}
              >
                {capitalised(preset)}
              </button>
            ))}
          </Row>
          <Row title="">
            <Popover
              className="button"
              face={
                <>
                  <Plus />
                  Add a light
                </>
              }
            >
              {LIGHTS.map((type) => (
                <MenuItem key={type} onChoose={() => addLight(view, shown, { type })}>
                  {capitalised(type)}
                </MenuItem>
              ))}
            </Popover>
          </Row>
          <Row title="Floor">
            <Check
              label="Painted"
              isOn={world.floor !== ""}
              onChange={(isOn) => change({ floor: isOn ? USUAL_FLOOR : "" })}
            />
            {world.floor && (
              <ColorField
                label="Floor colour"
                value={world.floor}
                onChange={(floor, gesture) => change({ floor }, gesture)}
              />
            )}
          </Row>
          <Row title="Haze">
            <NumberInput
              label="Haze"
              unit="m"
              value={world.haze_m}
              rest={0}
              minimum={0}
              maximum={10_000}
              decimals={1}
              onChange={(haze_m, gesture) => change({ haze_m }, gesture)}
            />
            <small className="one-line">{world.haze_m ? "Half faded by then" : "None"}</small>
          </Row>
        </>
      )}
      {names.length > 0 && (
        <Row title="Shot sees">
          <Select label="World" options={[...names, ["", "No world"]]} value={name} onChange={choose} />
          <IconButton icon={Plus} label="New world for this shot" onClick={() => choose(`world ${number}`)} />
        </Row>
      )}
      {unused.map((each) => (
        <Row key={each} title="Unused">
          <span className="one-line unused-shot">{each}</span>
          <IconButton
            icon={Trash2}
            label={`Remove the world ${each}`}
            onClick={() => arrange({ edit: "remove_world", world: each })}
          />
        </Row>
      ))}
    </div>
  );
}
