import { Notices } from "../../../ui/Notices";
import "./drawing.css";
import { useEffect, useLayoutEffect, useRef } from "react";
import type { CartoonBody, PuppetView, ShowView } from "../../../protocol";
import { IconButton } from "../../../ui/IconButton";
import { Segments } from "../../../ui/Segments";
import { PictureCanvas } from "../../../widgets/PictureCanvas";
import { choose, useBones } from "./bones/boneState";
import { useEditorKeys } from "./editorKeys";
import {
  chooseTool,
  drawIn,
  editor,
  PEN_ON_ART,
  PEN_ON_STAGE,
  refreshSheet,
  setEditor,
  setPen,
  useEditor,
} from "./editorState";
import { SheetCanvas } from "./SheetCanvas";
import { StepBar } from "./StepBar";
import { isBoneTool, TOOLS } from "./tools";

const MODES = { draw: "Draw", bones: "Bones", animate: "Animate" };

/** A drawing that is still in one piece, whose bones are the first thing to check. */
export const isWholeFigure = ({ bones, pictures }: CartoonBody) =>
  Object.keys(bones).length > 0 && Object.keys(pictures).length === 1;

export function DrawingEditor({ view, puppet }: { view: ShowView; puppet: PuppetView }) {
  const area = useRef<HTMLElement>(null);
  const { isAnimating, tool, sheet, within, picked, move, step, onion, trial, secondOf, isBusy } =
    useEditor();
  const parts = view.show.puppets[puppet.name];
  const { backdrop, width_px, height_px } = view.show.stage;
  useEditorKeys(area);
  useLayoutEffect(() => {
    if (editor().puppet === puppet.name) return;
    const pictures = parts?.body.kind === "cartoon" ? Object.values(parts.body.pictures) : [];
    const kinds = pictures.flatMap(({ elements }) => elements.map(({ kind }) => kind));
    drawIn("");
    const fresh = { secondOf: null, sheet: null, move: "", step: 0, isAnimating: false };
    const isFigure = parts?.body.kind === "cartoon" && isWholeFigure(parts.body);
    setEditor({
      ...fresh,
      puppet: puppet.name,
      tool: isFigure ? "joint" : kinds.length === 0 ? "line" : "pick",
    });
    setPen(kinds.includes("image") || kinds.includes("piece") ? PEN_ON_ART : PEN_ON_STAGE);
  }, [puppet.name]);
  useEffect(
    () => void refreshSheet(),
    [view.revision, puppet.name, isAnimating, within, picked, move, step, onion, trial],
  );

  useEffect(() => useBones.setState({ limb: [] }), [tool]);
  useEffect(() => choose({}), [puppet.name]);

  const mode = isAnimating ? "animate" : isBoneTool(tool) ? "bones" : "draw";
  const tools = TOOLS[mode];
  const hint = secondOf
    ? "Draw the second version over the first."
    : tools.find((each) => each.tool === tool)?.hint;
  const isIdle = isAnimating && !parts?.moves[move];
  return (
    <section ref={area} className="drawing-editor" aria-label="Drawing editor" aria-busy={isBusy}>
      <header className="editor-bar">
        <Segments
          label="Mode"
          options={MODES}
          value={mode}
          onChange={(to) => {
            chooseTool(to === "bones" ? "joint" : "pick");
            setEditor({ isAnimating: to === "animate" });
          }}
        />
        {tools.map((each) =>
          mode === "bones" ? (
            <button
              key={each.tool}
              type="button"
              className="button plain"
              title={`${each.label} (${each.key})`}
              aria-pressed={each.tool === tool}
              onClick={() => chooseTool(each.tool)}
            >
              <each.icon />
              {each.label}
            </button>
          ) : (
            <IconButton
              key={each.tool}
              icon={each.icon}
              label={each.label}
              keys={each.key}
              aria-pressed={each.tool === tool}
              onClick={() => chooseTool(each.tool)}
            />
          ),
        )}
      </header>
      <div className="sheet-area" inert={isIdle}>
        {sheet && <SheetCanvas key={puppet.name} sheet={sheet} backdrop={backdrop} />}
        <div
          className="live-inset"
          title="The stage, live"
          style={{ background: backdrop, aspectRatio: width_px / height_px }}
        >
          <PictureCanvas />
        </div>
        <small className="sheet-hint">
          {sheet?.problem || (isIdle ? "Press New to name a move, such as walk." : hint)}
        </small>
        <Notices place="sheet" />
      </div>
      {isAnimating && parts && <StepBar puppet={puppet.name} moves={parts.moves} />}
    </section>
  );
}
