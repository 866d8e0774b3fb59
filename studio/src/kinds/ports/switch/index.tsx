import { ToggleRight } from "lucide-react";
import type { SwitchPort } from "../../../protocol";
import { NumberField } from "../../../widgets/NumberField";
import { OnOffTrial } from "../../../wire/ports/PortTrials";
import type { PortEditor } from "../../../wire/ports/portEditors";
import { ActiveLowCheck } from "../../../wire/ports/portFields";
import { portName } from "../../../wire/ports/ports";

export default {
  Icon: ToggleRight,
  Cells: ({ own, port, change }) => (
    <>
      <td colSpan={4} />
      <td colSpan={3} className="aside">
        Longest on-time, s
      </td>
      <td>
        <NumberField
          {...{ minimum: 0.1, maximum: 3600, step: 0.1, decimals: 1 }}
          label={`longest on-time of ${portName(own)}`}
          value={port.longest_on_s}
          onChange={(longest_on_s, gesture) => change({ longest_on_s }, gesture)}
          onRest={() =>
            change({ longest_on_s: Number(own.form.find(({ name }) => name === "longest_on_s")?.default) })
          }
        />
      </td>
    </>
  ),
  Panel: (props) => (
    <>
      <OnOffTrial own={props.own} />
      <ActiveLowCheck {...props} />
    </>
  ),
} satisfies PortEditor<SwitchPort>;
