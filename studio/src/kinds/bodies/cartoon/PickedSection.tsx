import { ArrowDownToLine, ArrowUpToLine, ChevronLeft, ChevronRight, Trash2 } from "lucide-react";
import type { CartoonBody, ChangeElements, Element, Sheet } from "../../../protocol";
import { Disclosure } from "../../../ui/Disclosure";
import { IconButton } from "../../../ui/IconButton";
import { NamePopover } from "../../../ui/NamePopover";
import { Select } from "../../../ui/Select";
import { Check, NumberRow, Row, TextField } from "../../../widgets/fields";
import { erasePicked } from "./editorKeys";
import {
  drawIn,
  editCartoon,
  editor,
  lassoedImage,
  PEN_ON_STAGE,
  setEditor,
  stepThroughElements,
  USUAL_FILL,
} from "./editorState";
import { ColorRow, Offers } from "./fields";

const FONTS: [string, string][] = [
  ["pen", "Pen"],
  ["sans", "Sans"],
  ["serif", "Serif"],
];

const change = (changes: Partial<ChangeElements>, gesture = "") =>
  editCartoon({ ...changes, edit: "change_elements", elements: editor().picked }, gesture);

type Props = { body: CartoonBody; sheet: Sheet; element: Element };

export function PickedSection({ body, sheet, element }: Props) {
  const { kind, size } = element;
  const isVector = kind === "line" || kind === "gap";
  const isInked = !["gap", "piece", "image", "symbol"].includes(kind);
  const elements = sheet.picked;

  async function makePart(name: string) {
    const { lasso } = editor();
    const wasApplied = await editCartoon(
      lassoedImage() === element.id
        ? { edit: "cut_part", name, element: element.id, lasso }
        : { edit: "make_part", name, elements, pivot: sheet.middle },
    );
    if (wasApplied) drawIn(name, false);
    return wasApplied;
  }

  return (
    <Disclosure title={elements.length > 1 ? `${elements.length} picked` : `Picked ${kind}`} isOpenAtFirst>
      <div className="drawing-actions">
        <IconButton
          icon={ChevronLeft}
          label="Previous element"
          keys="<"
          onClick={() => stepThroughElements(-1)}
        />
        <IconButton
          icon={ChevronRight}
          label="Next element"
          keys=">"
          onClick={() => stepThroughElements(1)}
        />
        <IconButton
          icon={ArrowUpToLine}
          label="To the front"
          onClick={() => editCartoon({ edit: "reorder_elements", elements, to: "front" })}
        />
        <IconButton
          icon={ArrowDownToLine}
          label="To the back"
          onClick={() => editCartoon({ edit: "reorder_elements", elements, to: "back" })}
        />
        <IconButton icon={Trash2} label="Erase" keys="Delete" onClick={erasePicked} />
        <NamePopover
          noun="part"
          words="Part"
          example="head, eye, mouth or arm"
          taken={Object.keys(body.pictures)}
          onName={makePart}
        />
      </div>
      <div className="fields drawing-fields">
        {isInked && (
          <>
            <ColorRow
              label="Its line"
              value={element.color}
              usual={PEN_ON_STAGE.color}
              onChange={(color, gesture) => change({ color }, gesture)}
            />
            <ColorRow
              label={kind === "eye" ? "Its lids" : "Its fill"}
              value={element.fill}
              usual={USUAL_FILL}
              onChange={(fill, gesture) => change({ fill }, gesture)}
            />
            <NumberRow
              label="Its width"
              value={element.width}
              rest={6}
              minimum={0}
              maximum={200}
              decimals={1}
              onChange={(width, gesture) => change({ width }, gesture)}
            />
          </>
        )}
        {!isVector && kind !== "piece" && (
          <>
            <NumberRow
              label="Size"
              value={size}
              rest={size > 10 ? 60 : 1}
              minimum={0.01}
              maximum={2000}
              decimals={size > 10 ? 0 : 2}
              onChange={(to, gesture) => change({ size: to }, gesture)}
            />
            <NumberRow
              label="Angle"
              unit="°"
              value={element.angle}
              rest={0}
              minimum={-360}
              maximum={360}
              decimals={0}
              onChange={(angle, gesture) => change({ angle }, gesture)}
            />
          </>
        )}
        {kind === "text" && (
          <>
            <Row title="Says">
              <TextField label="Says" value={element.shows} onChange={(shows) => change({ shows })} />
            </Row>
            <Row title="Font">
              <Select
                label="Font"
                options={FONTS}
                value={element.font}
                onChange={(font) => change({ font: font as Element["font"] })}
              />
            </Row>
          </>
        )}
        {elements.length === 1 && <OneElement element={element} sheet={sheet} />}
      </div>
    </Disclosure>
  );
}

function OneElement({ element, sheet }: Omit<Props, "body">) {
  const { id, kind, name, choices, offers } = element;
  const listed = (text: string) =>
    text
      .split(",")
      .map((choice) => choice.trim())
      .filter(Boolean);
  return (
    <>
      <Row title="Name">
        <TextField
          label="Element's name"
          value={name}
          placeholder={`${kind}${id}`}
          onChange={(to) => change({ name: to })}
        />
      </Row>
      {(kind === "symbol" || kind === "text") && (
        <Row title="Or shows">
          <TextField
            label="Or shows"
            value={choices.join(", ")}
            placeholder="Others, with commas"
            onChange={(text) => {
              const others = offers.filter((offer) => offer !== "which");
              change({
                choices: listed(text),
                offers: listed(text).length > 0 ? [...others, "which"] : others,
              });
            }}
          />
        </Row>
      )}
      <Offers possible={sheet.element_offers} offers={offers} onChange={(to) => change({ offers: to })} />
      <div className="across">
        <Check label="Pinned" isOn={element.pin === 0} onChange={(pinned) => change({ pinned })} />
        {kind === "path" && (
          <button
            type="button"
            className="button"
            onClick={() => setEditor({ secondOf: id, tool: "freehand" })}
          >
            Draw a second version
          </button>
        )}
        {kind === "symbol" && (
          <button type="button" className="button" onClick={() => drawIn(element.shows)}>
            Edit the symbol
          </button>
        )}
      </div>
    </>
  );
}
