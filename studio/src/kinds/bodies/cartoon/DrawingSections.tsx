import type { CartoonBody, Puppet } from "../../../protocol";
import { BoneSections } from "./bones/BoneSections";
import { useEditor } from "./editorState";
import { PenSection } from "./PenSection";
import { PickedSection } from "./PickedSection";
import { PicturesSection } from "./PicturesSection";
import { SourceSection } from "./SourceSection";
import { StepSection } from "./StepSection";
import { pickedElement } from "./stepping";
import { isBoneTool } from "./tools";

const PICKING_TOOLS = ["pick", "lasso", "pivot", "origin"];

export function DrawingSections({ body, moves }: { body: CartoonBody; moves: Puppet["moves"] }) {
  const { sheet, isAnimating, move, tool } = useEditor();
  const element = pickedElement();
  if (!sheet) return null;
  if (isBoneTool(tool)) return <BoneSections body={body} sheet={sheet} />;
  return (
    <>
      {isAnimating && moves[move] && <StepSection steps={moves[move].steps} />}
      {(isAnimating || !PICKING_TOOLS.includes(tool)) && <PenSection body={body} />}
      {!isAnimating && element && sheet.picked.length > 0 && (
        <PickedSection body={body} sheet={sheet} element={element} />
      )}
      {!isAnimating && sheet.source && <SourceSection path={sheet.source} />}
      <PicturesSection body={body} sheet={sheet} />
    </>
  );
}
