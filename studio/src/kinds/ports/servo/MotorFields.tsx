import type { Motor, ServoPort } from "../../../protocol";
import { Check, NumberRow, Row, TextField } from "../../../widgets/fields";
import type { PortProps } from "../../../wire/ports/portEditors";

const PORTS_A_BOARD = 100;
const USUAL_GAINS = { p: 4, i: 0, d: 0 };
const GAIN_NOTES = { p: "Stiffer, until it shakes", i: "Closes the last gap", d: "Calms an overshoot" };

export function MotorFields({ own, port: { motor, number }, change }: PortProps<ServoPort>) {
  const firstInput = number - (number % PORTS_A_BOARD);
  const tune = (values: Partial<Motor>, gesture?: string) =>
    motor && change({ motor: { ...motor, ...values } }, gesture);
  return (
    <>
      {own.owner.board.has_motors && (
        <Check
          label="A plain motor with a potentiometer"
          isOn={motor !== null}
          onChange={(isOn) => change({ motor: isOn ? { input: firstInput, ...USUAL_GAINS } : null })}
        />
      )}
      {motor && (
        <div className="fields">
          <Row title="Its input">
            <TextField
              label="Input of the potentiometer"
              value={String(motor.input)}
              onChange={(text) => tune({ input: Number(text) })}
            />
          </Row>
          {(["p", "i", "d"] as const).map((gain) => (
            <NumberRow
              key={gain}
              label={gain.toUpperCase()}
              note={GAIN_NOTES[gain]}
              value={motor[gain]}
              rest={USUAL_GAINS[gain]}
              minimum={0}
              maximum={100}
              step={gain === "d" ? 0.01 : 0.05}
              onChange={(value, gesture) => tune({ [gain]: value }, gesture)}
            />
          ))}
        </div>
      )}
    </>
  );
}
