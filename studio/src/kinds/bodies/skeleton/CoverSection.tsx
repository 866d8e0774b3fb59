import { PenLine, X } from "lucide-react";
import type { Swatch } from "../../../protocol";
import { Disclosure } from "../../../ui/Disclosure";
import { IconButton } from "../../../ui/IconButton";
import { Segments } from "../../../ui/Segments";
import { ColorField } from "../../../widgets/ColorField";
import { Check, NumberInput, Row } from "../../../widgets/fields";
import { ImageChooser } from "../../../widgets/ImageChooser";
import { changeJoint, type JointProps } from "./joints";
import { editSkeleton, setModeller, useModeller } from "./modellerState";

const SIBLINGS = { pipes: "Pipes", row: "Row", ring: "Ring" };
const COLORS = {
  Peach: "#e8a87c",
  Cream: "#f6ead2",
  Yellow: "#f2c14e",
  Coral: "#e8705a",
  Green: "#7fbf6a",
  Blue: "#62a8dc",
  Violet: "#a887d6",
  Brown: "#6b4a3a",
};
const GIRTH = { unit: "m", rest: 0.06, minimum: 0.001, maximum: 100, decimals: 3 };

export function CoverSection({ name, joint }: JointProps) {
  const [first, last] = joint.girths;

  return (
    <Disclosure title="Cover" isOpenAtFirst>
      <div>
        {joint.parent ? (
          <Covers name={name} joint={joint} />
        ) : (
          <small>A root has no cover. What grows from it starts with this girth and colour.</small>
        )}
      </div>
      <div className="fields">
        <Row title="Girths">
          {joint.parent && (
            <NumberInput
              {...GIRTH}
              label="Girth at the parent"
              value={first}
              onChange={(girth, gesture) => changeJoint(name, { girths: [girth, last] }, gesture)}
            />
          )}
          <NumberInput
            {...GIRTH}
            label="Girth at the joint"
            value={last}
            onChange={(girth, gesture) => changeJoint(name, { girths: [first, girth] }, gesture)}
          />
        </Row>
        <Row title="Colour">
          {Object.entries(COLORS).map(([label, color]) => (
            <button
              key={label}
              type="button"
              className="color-chip"
              aria-label={label}
              title={label}
              aria-pressed={color === joint.color}
              style={{ background: color }}
              onClick={() => changeJoint(name, { color })}
            />
          ))}
          <ColorField
            label="Colour"
            value={joint.color}
            onChange={(color, gesture) => changeJoint(name, { color }, gesture)}
          />
        </Row>
        <Row title="Texture">
          <ImageChooser
            label="Texture"
            asset={joint.texture}
            onChoose={(texture) => changeJoint(name, { texture })}
          />
          {joint.texture && (
            <IconButton
              icon={X}
              label="Remove the texture"
              onClick={() => changeJoint(name, { texture: "" })}
            />
          )}
        </Row>
        <span title="The children's covers are separate pipes, or are webbed in a row or a ring">
          Children
        </span>
        <div>
          <Segments
            label="How the children's covers join"
            options={SIBLINGS}
            value={joint.siblings}
            onChange={(siblings) => changeJoint(name, { siblings })}
          />
        </div>
        {joint.parent && (
          <Row title="">
            <span title="Its cover does not meet its parent's">
              <Check label="Apart" isOn={joint.apart} onChange={(apart) => changeJoint(name, { apart })} />
            </span>
            <span title="It bends little, and its cover goes on over the next connection">
              <Check
                label="Spinal"
                isOn={joint.spinal}
                onChange={(spinal) => changeJoint(name, { spinal })}
              />
            </span>
            <span title="Its cover is mirrored in X">
              <Check
                label="Flipped"
                isOn={joint.flipped}
                onChange={(flipped) => changeJoint(name, { flipped })}
              />
            </span>
          </Row>
        )}
      </div>
    </Disclosure>
  );
}

function Covers({ name, joint }: JointProps) {
  const swatches = useModeller(({ catalogue }) => catalogue.covers);

  async function applyCover({ name: cover, lent, is_round }: Swatch) {
    if (lent) await editSkeleton({ edit: "set_cover", name: cover, cover: lent });
    changeJoint(name, { cover, plump: is_round && cover !== joint.cover });
  }

  return (
    <ul className="swatches" aria-label="Covers">
      {swatches.map((swatch) => (
        <li key={swatch.name}>
          <button
            type="button"
            aria-pressed={swatch.name === joint.cover}
            title={swatch.name}
            onClick={() => applyCover(swatch)}
          >
            <svg viewBox="-0.04 0.15 1.08 0.7" aria-hidden="true">
              <polygon points={swatch.outline.join(" ")} />
            </svg>
            <span className="one-line">{swatch.name}</span>
          </button>
          {swatch.is_spare && (
            <IconButton
              icon={X}
              label={`Remove the cover ${swatch.name}`}
              onClick={() => editSkeleton({ edit: "set_cover", name: swatch.name, cover: null })}
            />
          )}
        </li>
      ))}
      <li>
        <button type="button" aria-pressed={!joint.cover} onClick={() => changeJoint(name, { cover: "" })}>
          <svg viewBox="-0.04 0.15 1.08 0.7" aria-hidden="true">
            <polygon points="0,0.48 1,0.48 1,0.52 0,0.52" />
          </svg>
          none
        </button>
      </li>
      <li>
        <button
          type="button"
          className="accent"
          aria-label="Draw this cover"
          onClick={() => setModeller({ isEditingCover: true, active: "ring" })}
        >
          <PenLine />
          draw…
        </button>
      </li>
    </ul>
  );
}
