import { Trash2, X } from "lucide-react";
import type { Motor } from "../../protocol";
import { sendEdit } from "../../server/edits";
import { portIn, useReported } from "../../server/machines";
import { chooseLink, choosePort, type WiredPort } from "../../state/wireState";
import { IconButton } from "../../ui/IconButton";
import { notify } from "../../ui/noticeBoard";
import { capitalised } from "../../ui/words";
import { Check, NumberRow, Row, TextField } from "../../widgets/fields";
import { FollowingPlot } from "./FollowingPlot";
import { DimmerTrial, SwitchTrial } from "./PortTrials";
import { portName, settingOf, usePort } from "./ports";
import { ServoJog } from "./ServoJog";

const TRIALS = { servo: ServoJog, dimmer: DimmerTrial, switch: SwitchTrial };
const PORTS_A_BOARD = 100;
const USUAL_GAINS = { p: 4, i: 0, d: 0 };
const GAIN_NOTES = { p: "Stiffer, until it shakes", i: "Closes the last gap", d: "Calms an overshoot" };

export function PortPanel({ own }: { own: WiredPort }) {
  const { to, board } = own.wired;
  const [port, change] = usePort(own, "inspector");
  const isMeasured = useReported(to, (report) => typeof portIn(report, port.number)?.measured === "number");
  const Trial = TRIALS[port.kind];
  const motor = port.motor;
  const firstInput = port.number - (port.number % PORTS_A_BOARD);
  const tune = (values: Partial<Motor>, gesture?: string) =>
    motor && change({ motor: { ...motor, ...values } }, gesture);

  async function renumber(text: string) {
    if (!/^\d+$/.test(text)) return void notify("inspector", `Give the ${board.port_word}'s number.`, true);
    const number = Number(text);
    if (await sendEdit("inspector", settingOf(own, { ...port, number }))) choosePort(to, number);
  }

  return (
    <section className="port-panel" aria-label={`Chosen ${board.port_word}`}>
      <header>
        <h3>{capitalised(board.port_word)}</h3>
        <TextField
          label={`Number of the ${board.port_word}`}
          value={String(port.number)}
          onChange={renumber}
        />
        <span className="one-line quiet">{port.channel}</span>
        <IconButton
          icon={Trash2}
          label={`Remove ${portName(own)}`}
          onClick={() => sendEdit("inspector", { edit: "remove_port", to, number: port.number })}
        />
        <IconButton icon={X} label={`Close ${portName(own)}`} onClick={() => chooseLink(to)} />
      </header>
      <Trial own={own} />
      {port.kind === "servo" && (isMeasured || motor) && <FollowingPlot own={own} />}
      {port.kind !== "switch" && to.startsWith("artnet") && (
        <Check
          label="16 bits, on this slot and the next"
          isOn={port.fine}
          onChange={(fine) => change({ fine })}
        />
      )}
      {port.kind !== "servo" && board.has_active_low && (
        <Check
          label="It is on when its pin is low"
          isOn={port.active_low}
          onChange={(active_low) => change({ active_low })}
        />
      )}
      {port.active_low && board.active_low_advice && <small>{board.active_low_advice}</small>}
      {port.kind === "servo" && board.has_motors && (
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
    </section>
  );
}
