import type { CartoonBody } from "../../../protocol";
import { Disclosure } from "../../../ui/Disclosure";
import { Select } from "../../../ui/Select";
import { Check, NumberRow, Row } from "../../../widgets/fields";
import { PEN_ON_STAGE, setEditor, setPen, USUAL_FILL, useEditor } from "./editorState";
import { ColorRow } from "./fields";

export function PenSection({ body }: { body: CartoonBody }) {
  const { pen, tool, isAnimating, insertsAfter } = useEditor();
  const symbols = Object.keys(body.symbols);
  return (
    <Disclosure title="Pen" isOpenAtFirst>
      <div className="fields drawing-fields">
        <ColorRow
          label="Line"
          value={pen.color}
          usual={PEN_ON_STAGE.color}
          onChange={(color) => setPen({ color })}
        />
        <ColorRow label="Fill" value={pen.fill} usual={USUAL_FILL} onChange={(fill) => setPen({ fill })} />
        <NumberRow
          label="Width"
          value={pen.width}
          rest={8}
          minimum={0.5}
          maximum={200}
          decimals={1}
          onChange={(width) => setPen({ width })}
        />
        {(tool === "text" || isAnimating) && (
          <Row title="Text">
            <input
              className="text-input"
              aria-label="Text"
              value={pen.text}
              onChange={({ target }) => setPen({ text: target.value })}
            />
          </Row>
        )}
        {(tool === "symbol" || isAnimating) && (
          <Row title="Symbol">
            <Select
              label="Symbol"
              options={[["", "None"], ...symbols]}
              value={pen.symbol}
              onChange={(symbol) => setPen({ symbol })}
            />
          </Row>
        )}
        {!isAnimating && (
          <div className="across">
            <Check
              label="Insert after what is picked"
              isOn={insertsAfter}
              onChange={(isOn) => setEditor({ insertsAfter: isOn })}
            />
          </div>
        )}
      </div>
    </Disclosure>
  );
}
