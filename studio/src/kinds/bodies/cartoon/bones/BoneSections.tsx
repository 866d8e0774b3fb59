import { Check as Tick, Trash2, WandSparkles } from "lucide-react";
import type { BoneHandle, CartoonBody, ChangePin, PinHandle, Sheet } from "../../../../protocol";
import { Disclosure } from "../../../../ui/Disclosure";
import { IconButton } from "../../../../ui/IconButton";
import { Segments } from "../../../../ui/Segments";
import { Select } from "../../../../ui/Select";
import { capitalised } from "../../../../ui/words";
import { Check, NumberRow, Row, TextField } from "../../../../widgets/fields";
import { drawIn, editCartoon, useEditor } from "../editorState";
import { finishAfterClicks } from "./boneGestures";
import { choose, type LimbKind, removeChosen, useBones } from "./boneState";

const NEW_LIMBS = { tail: "Tail", arm: "Arm", leg: "Leg", "": "Stiff" };
const NEW_LIMB_HELP: Partial<Record<LimbKind, string>> = {
  tail: "It swings by itself, as a tail, a long ear or a feeler does.",
  arm: "It moves as a dancer's arm does, which suits a wing too.",
  leg: "It moves as a dancer's leg does, and walks.",
  "": "It moves only when you drag it or key it.",
};
/** A figure faces the viewer, so its right arm is on the left. */
const LIMBS: [LimbKind, string][] = [
  ["right arm", "The arm on the left"],
  ["left arm", "The arm on the right"],
  ["right leg", "The leg on the left"],
  ["left leg", "The leg on the right"],
  ["tail", "A tail, which swings"],
  ["", "Nothing: it is stiff"],
];
const PIN_KINDS = { fixed: "Fixed", draggable: "Draggable", dangling: "Dangling" };
const LOOSENESS = { unit: "%", maximum: 100, decimals: 0 };

type Props = { body: CartoonBody; sheet: Sheet };

export function BoneSections({ body, sheet }: Props) {
  const tool = useEditor((state) => state.tool);
  const chosen = useBones();
  const bone = sheet.soft.bones.find(({ name }) => name === chosen.bone);
  const pin = sheet.soft.pins.find(({ name }) => name === chosen.pin);
  if (tool === "limb") return <NewLimb />;
  return (
    <>
      {bone && <ChosenBone bone={bone} />}
      {pin && <ChosenPin pin={pin} />}
      <Disclosure title="Bones and pins" isOpenAtFirst>
        <p className="section-help">
          {tool !== "joint"
            ? "Put fixed pins where the art should stay, and the others where it should move. Drag a pin to move it."
            : sheet.soft.bones.length > 0
              ? "The drawing bends at the blue dots. Drag each onto its shoulder, elbow or knee. A dance follows at once."
              : "It has no bones. Find a figure's, click out each Limb of an animal, or put pins in a flag or a fish."}
        </p>
        <div className="drawing-actions">
          <button
            type="button"
            className="button"
            onClick={() => editCartoon({ edit: "find_bones", insists: true })}
          >
            <WandSparkles />
            {sheet.soft.bones.length > 0 ? "Find bones afresh" : "Find bones"}
          </button>
        </div>
      </Disclosure>
      <ChosenPicture body={body} sheet={sheet} />
    </>
  );
}

function NewLimb() {
  const { limb, like } = useBones();
  return (
    <Disclosure title="New limb" isOpenAtFirst>
      <p className="section-help">
        Click where it joins the body, then each place where it bends, and then its tip.
      </p>
      <div className="fields drawing-fields">
        <Row title="Acts like">
          <Segments<string>
            label="Acts like"
            options={NEW_LIMBS}
            value={like}
            onChange={(to) => useBones.setState({ like: to as LimbKind })}
          />
        </Row>
      </div>
      <p className="section-help">{NEW_LIMB_HELP[like]}</p>
      <div className="drawing-actions">
        <button
          type="button"
          className="button primary"
          disabled={limb.length < 2}
          onClick={finishAfterClicks}
        >
          <Tick />
          Finish limb
        </button>
        <button type="button" className="button" disabled={limb.length === 0} onClick={() => choose({})}>
          Start again
        </button>
      </div>
    </Disclosure>
  );
}

function ChosenBone({ bone: { name, label, like } }: { bone: BoneHandle }) {
  return (
    <Disclosure title={capitalised(label)} isOpenAtFirst>
      {like !== null && (
        <div className="fields drawing-fields">
          <Row title="Acts like">
            <Select
              label="Its limb acts like"
              options={LIMBS}
              value={like}
              onChange={(to) => editCartoon({ edit: "change_cartoon_limb", bone: name, like: to })}
            />
          </Row>
        </div>
      )}
      <div className="drawing-actions">
        <button
          type="button"
          className="button"
          title="With all that hang from it (Delete)"
          onClick={removeChosen}
        >
          <Trash2 />
          Remove bone
        </button>
      </div>
    </Disclosure>
  );
}

function ChosenPin({ pin: { name, kind, dangle } }: { pin: PinHandle }) {
  const change = (changes: Partial<ChangePin>, gesture = "") =>
    editCartoon({ ...changes, edit: "change_pin", name }, gesture);
  return (
    <Disclosure title="Pin" isOpenAtFirst>
      <div className="fields drawing-fields">
        <Row title="Name">
          <TextField
            label="Pin's name"
            value={name}
            onChange={async (to) => (await change({ to })) && choose({ pin: to })}
          />
          <IconButton icon={Trash2} label="Remove pin" keys="Delete" onClick={removeChosen} />
        </Row>
        <div className="across">
          <Segments
            label="Kind of pin"
            options={PIN_KINDS}
            value={kind}
            onChange={(to) => change({ kind: to })}
          />
        </div>
        {kind === "dangling" && (
          <NumberRow
            label="Looseness"
            {...LOOSENESS}
            value={100 * dangle}
            rest={60}
            minimum={1}
            onChange={(to, gesture) => change({ dangle: to / 100 }, gesture)}
          />
        )}
      </div>
    </Disclosure>
  );
}

function ChosenPicture({ body, sheet: { within: name, pictures, soft } }: Props) {
  const picture = body.pictures[name];
  if (!picture) return null;
  function bend(bones: string[], isOn: boolean) {
    const others = picture?.bones.filter((bone) => !bones.includes(bone)) ?? [];
    editCartoon({ edit: "soften_picture", name, bones: isOn ? [...others, ...bones] : others });
  }
  return (
    <Disclosure title="What bends" isOpenAtFirst>
      {pictures.length > 1 && <p className="section-help">Click a part of the art to choose its picture.</p>}
      <div className="fields drawing-fields">
        <Row title="Picture">
          <Select
            label="Picture to bend"
            options={pictures.toReversed()}
            value={name}
            onChange={(to) => drawIn(to)}
          />
        </Row>
        <NumberRow
          label="Dangles"
          note="from its pivot"
          {...LOOSENESS}
          value={100 * picture.dangle}
          rest={0}
          minimum={0}
          onChange={(to, gesture) => editCartoon({ edit: "soften_picture", name, dangle: to / 100 }, gesture)}
        />
        {soft.sets.length > 0 && (
          <>
            <span title="With none, it rides on the picture that it hangs from">Bent by</span>
            <div className="across bent-by">
              {soft.sets.map(({ label, bones }) => (
                <Check
                  key={bones[0]}
                  label={label}
                  isOn={bones.some((bone) => picture.bones.includes(bone))}
                  onChange={(isOn) => bend(bones, isOn)}
                />
              ))}
            </div>
          </>
        )}
      </div>
    </Disclosure>
  );
}
