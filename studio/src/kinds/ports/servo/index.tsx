import { RotateCw } from "lucide-react";
import type { ServoPort } from "../../../protocol";
import { portIn, useReported } from "../../../server/machines";
import { NumberField } from "../../../widgets/NumberField";
import type { PortEditor, PortProps } from "../../../wire/ports/portEditors";
import { FineCheck, NumberCell, ReverseCell } from "../../../wire/ports/portFields";
import { portName } from "../../../wire/ports/ports";
import { FollowingPlot } from "./FollowingPlot";
import { MotorFields } from "./MotorFields";
import { ServoJog } from "./ServoJog";

const SHORTEST_RELAX_S = 0.2;
const SPEEDS = { minimum: 1, maximum: 1e6, step: 10, decimals: 0 };
const ACCELERATIONS = { minimum: 1, maximum: 1e8, step: 100, decimals: 0 };

function Cells(props: PortProps<ServoPort>) {
  const { own, port, change } = props;
  const { low, high, park, speed, acceleration } = own.config;
  const { lowest, highest } = own.owner.board.scale;
  const position = { ...props, limits: { minimum: lowest, maximum: highest, step: 1, decimals: 0 } };
  return (
    <>
      <NumberCell {...position} name="minimum" usual={low} isRequired />
      <NumberCell {...position} name="centre" usual={(low + high) / 2} />
      <NumberCell {...position} name="maximum" usual={high} isRequired />
      <ReverseCell {...props} />
      <NumberCell {...position} name="park" usual={park} />
      <NumberCell {...props} name="speed" usual={speed} limits={SPEEDS} />
      <NumberCell {...props} name="acceleration" usual={acceleration} limits={ACCELERATIONS} />
      <td data-default={port.relax_s === null}>
        <NumberField
          {...{ minimum: 0, maximum: 3600, step: 0.1, decimals: 1 }}
          label={`relax time of ${portName(own)}`}
          value={port.relax_s ?? 0}
          onChange={(time_s, gesture) =>
            change({ relax_s: time_s ? Math.max(time_s, SHORTEST_RELAX_S) : null }, gesture)
          }
          onRest={() => change({ relax_s: null })}
        />
      </td>
    </>
  );
}

function Panel(props: PortProps<ServoPort>) {
  const { own, port } = props;
  const isMeasured = useReported(
    own.owner.to,
    (report) => typeof portIn(report, port.number)?.measured === "number",
  );
  return (
    <>
      <ServoJog own={own} />
      {(isMeasured || port.motor) && <FollowingPlot own={own} />}
      <FineCheck {...props} />
      <MotorFields {...props} />
    </>
  );
}

export default { Icon: RotateCw, Cells, Panel } satisfies PortEditor<ServoPort>;
