import { ArrowDown, ArrowUp, Eye, EyeOff, Stamp, Trash2 } from "lucide-react";
import type { CartoonBody, ChangePicture, Sheet } from "../../../protocol";
import { Disclosure } from "../../../ui/Disclosure";
import { IconButton } from "../../../ui/IconButton";
import { NamePopover } from "../../../ui/NamePopover";
import { Select } from "../../../ui/Select";
import { Row, TextField } from "../../../widgets/fields";
import { ImageChooser } from "../../../widgets/ImageChooser";
import { drawIn, editCartoon, editor, setPen } from "./editorState";
import { Offers } from "./fields";

type Role = NonNullable<ChangePicture["role"]>;
type Cue = NonNullable<ChangePicture["cue"]>;

const ROLES: Role[] = ["figure", "head", "eye", "pupil", "brow", "mouth", "lip", "jaw", "arm"];
const LAYER_ROLES: Role[] = ["blink", "lid"];
const MOUTHS: Cue[] = ["rest", "open", "m", "s", "d", "ee", "aa", "uh", "oh", "oo", "w", "r", "f", "l"];
const MOODS: Cue[] = ["smile", "frown", "surprised"];
const VIEWS: Cue[] = ["front", "left quarter", "left profile", "right quarter", "right profile"];

/** What a picture was recognised as, in a few words. */
function summaryOf({ role, cue, choice, dangle }: CartoonBody["pictures"][string]): string {
  return [role, cue, choice && !cue && "option", dangle > 0 && "dangles"].filter(Boolean).join(" · ");
}

const NONE: [string, string] = ["", "None"];
const change = (name: string, changes: Partial<ChangePicture>) =>
  editCartoon({ ...changes, edit: "change_picture", name });

async function addPicture(name: string) {
  const wasApplied = await editCartoon({ edit: "add_picture", name });
  if (wasApplied) drawIn(name);
  return wasApplied;
}

async function makeSymbol(name: string) {
  const elements = editor().picked;
  const wasApplied = await editCartoon({ edit: "make_symbol", name, elements });
  if (wasApplied) setPen({ symbol: name });
  if (wasApplied) drawIn(elements.length > 0 ? editor().within : name, editor().isWithinChosen);
  return wasApplied;
}

type Props = { body: CartoonBody; sheet: Sheet };

export function PicturesSection({ body, sheet }: Props) {
  const names = [...sheet.pictures.toReversed(), ...Object.keys(body.symbols)];
  return (
    <Disclosure title="Pictures and symbols" isOpenAtFirst>
      <div className="drawing-actions">
        <NamePopover noun="picture" words="Picture" example="man" taken={names} onName={addPicture} />
        <NamePopover
          noun="symbol"
          words={sheet.picked.length > 0 ? "Symbol of the pick" : "Symbol"}
          example="wheel"
          taken={names}
          onName={makeSymbol}
        />
      </div>
      <ul className={body.art ? "picture-list of-layers" : "picture-list"} aria-label="Pictures and symbols">
        {names.map((name) => (
          <li key={name}>
            <button
              type="button"
              className="menu-item"
              aria-pressed={name === sheet.within}
              onClick={() => drawIn(name)}
            >
              <span className="one-line">{name}</span>
              <small>
                {body.pictures[name] ? summaryOf(body.pictures[name]) : <Stamp aria-label="symbol" />}
              </small>
            </button>
            {body.pictures[name] && (
              <IconButton
                icon={body.pictures[name].hidden ? EyeOff : Eye}
                label={`${body.pictures[name].hidden ? "Show" : "Hide"} ${name}`}
                onClick={() => change(name, { hidden: !body.pictures[name]?.hidden })}
              />
            )}
          </li>
        ))}
      </ul>
      <div className="fields drawing-fields">
        {sheet.within && <Current body={body} sheet={sheet} />}
        <Row title="Trace">
          <ImageChooser
            label="Image to trace"
            asset={body.trace}
            onChoose={(trace) => editCartoon({ edit: "change_sheet", trace })}
          />
          {body.trace && (
            <IconButton
              icon={Trash2}
              label="Stop tracing"
              onClick={() => editCartoon({ edit: "change_sheet", trace: "" })}
            />
          )}
        </Row>
      </div>
    </Disclosure>
  );
}

function Current({ body, sheet: { within: name, picture_offers, pictures: order } }: Props) {
  const [picture, index] = [body.pictures[name], order.indexOf(name)];
  const rename = async (to: string) => (await change(name, { to })) && drawIn(to, editor().isWithinChosen);
  return (
    <>
      <Row title={picture ? "Picture" : "Symbol"}>
        <TextField label="Picture's name" value={name} onChange={rename} />
        {picture && (
          <IconButton
            icon={ArrowUp}
            label="Bring forward"
            onClick={() => change(name, { index: index + 1 })}
          />
        )}
        {picture && (
          <IconButton
            icon={ArrowDown}
            label="Send backward"
            onClick={() => change(name, { index: index - 1 })}
          />
        )}
        <IconButton
          icon={Trash2}
          label={`Remove ${name}`}
          onClick={() => editCartoon({ edit: "remove_picture", name })}
        />
      </Row>
      {picture && (
        <>
          <Row title="Acts as">
            <Select
              label="Acts as"
              options={[NONE, ...ROLES, ...LAYER_ROLES]}
              value={picture.role}
              onChange={(role) => change(name, { role: role as Role })}
            />
          </Row>
          {(picture.layer || picture.cue || picture.role === "mouth") && (
            <Row title="Shown for">
              <Select
                label="Shown for"
                options={[
                  ["", "Always"],
                  ...[...MOUTHS, ...MOODS].map((cue): [string, string] => [cue, `Mouth: ${cue}`]),
                  ...VIEWS.map((cue): [string, string] => [cue, `View: ${cue}`]),
                ]}
                value={picture.cue}
                onChange={(cue) => change(name, { cue: cue as Cue })}
              />
            </Row>
          )}
          <Row title="Hangs from">
            <Select
              label="Hangs from"
              options={[NONE, ...order.filter((other) => other !== name)]}
              value={picture.parent}
              onChange={(parent) => change(name, { parent })}
            />
          </Row>
          <Offers
            possible={picture_offers}
            offers={picture.offers}
            onChange={(offers) => change(name, { offers })}
          />
        </>
      )}
    </>
  );
}
