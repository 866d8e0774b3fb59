import { Lightbulb } from "lucide-react";
import type { DimmerPort } from "../../../protocol";
import { LevelTrial } from "../../../wire/ports/PortTrials";
import type { PortEditor } from "../../../wire/ports/portEditors";
import { ActiveLowCheck, FineCheck, NumberCell, ReverseCell } from "../../../wire/ports/portFields";

const LEVELS = { minimum: 0, maximum: 1, step: 0.01, decimals: 2 };

export default {
  Icon: Lightbulb,
  Cells: (props) => (
    <>
      <NumberCell {...props} name="minimum" usual={0} limits={LEVELS} />
      <td />
      <NumberCell {...props} name="maximum" usual={1} limits={LEVELS} />
      <ReverseCell {...props} />
      <td colSpan={4} />
    </>
  ),
  Panel: (props) => (
    <>
      <LevelTrial own={props.own} />
      <FineCheck {...props} />
      <ActiveLowCheck {...props} />
    </>
  ),
} satisfies PortEditor<DimmerPort>;
