import { useRef } from "react";
import type { ChangeLink } from "../protocol";
import { sendEdit } from "../server/edits";
import { useEachReport } from "../server/machines";
import type { Wired } from "../state/wireState";
import { notify } from "../ui/noticeBoard";
import { setText } from "../ui/setText";
import { Check, NumberRow, Row, TextField } from "../widgets/fields";
import { parseInputs, spellInputs } from "./inputLists";

export function OffsetRow({ to, offset_s }: { to: string; offset_s: number }) {
  return (
    <NumberRow
      label="Offset"
      unit="ms"
      note={offset_s < 0 ? "before the sound" : "after the sound"}
      value={offset_s * 1000}
      rest={0}
      minimum={-500}
      maximum={2000}
      decimals={0}
      onChange={(offset_ms, gesture) =>
        sendEdit("inspector", { edit: "change_link", to, offset_s: offset_ms / 1000 }, gesture)
      }
    />
  );
}

export function BoardFields({ wired: { to, link, board } }: { wired: Wired }) {
  const change = (values: Omit<ChangeLink, "edit" | "to">, gesture?: string) =>
    sendEdit("inspector", { edit: "change_link", to, ...values }, gesture);

  function chooseInputs(text: string) {
    const inputs = parseInputs(text);
    if (inputs) change({ inputs });
    else notify("inspector", "List the inputs by their numbers, such as 0-3, 8.", true);
  }

  function setBaud(text: string) {
    if (/^\d*$/.test(text)) change({ baud: Number(text) });
    else notify("inspector", `Give the baud rate in figures, such as ${board.baud}.`, true);
  }

  return (
    <fieldset className="fields link-fields" aria-label={to}>
      <OffsetRow to={to} offset_s={link.offset_s} />
      <Row title="Setting up">
        <Check
          label="Stay parked"
          isOn={link.stay_parked}
          onChange={(stay_parked) => change({ stay_parked })}
        />
      </Row>
      <Row title="Parked">
        <Check
          label="Keep holding, not limp"
          isOn={link.hold_parked}
          onChange={(hold_parked) => change({ hold_parked })}
        />
      </Row>
      {board.has_custom_pins && (
        <Row title="Board">
          <Check
            label="Custom pins"
            isOn={link.custom_pins}
            onChange={(custom_pins) => change({ custom_pins })}
          />
        </Row>
      )}
      {board.baud > 0 && (
        <Row title="Baud">
          <TextField
            label="Baud"
            value={String(link.baud || "")}
            placeholder={String(board.baud)}
            onChange={setBaud}
          />
        </Row>
      )}
      {to.startsWith("pca9685") && (
        <NumberRow
          label="Clock"
          unit="MHz"
          note="if pulses measure wrong"
          value={link.clock_hz / 1e6}
          rest={25}
          minimum={20}
          maximum={30}
          onChange={(clock_mhz, gesture) => change({ clock_hz: Math.round(clock_mhz * 1e6) }, gesture)}
        />
      )}
      {board.has_inputs && (
        <Row title="Inputs">
          <TextField
            label="Inputs to read"
            value={spellInputs(link.inputs)}
            placeholder="such as 0-3, 8"
            onChange={chooseInputs}
          />
        </Row>
      )}
      {link.inputs.length > 0 && (
        <>
          <ul className="wide board-inputs">
            {link.inputs.map((number) => (
              <BoardInput key={number} to={to} number={number} />
            ))}
          </ul>
          <small className="wide">They are read while Power is on. Learn binds one, as it does a knob.</small>
        </>
      )}
      <button
        type="button"
        className="button remove"
        onClick={() => sendEdit("inspector", { edit: "remove_link", to })}
      >
        Remove this board
      </button>
    </fieldset>
  );
}

function BoardInput({ to, number }: { to: string; number: number }) {
  const level = useRef<HTMLOutputElement>(null);
  useEachReport(to, (report) => {
    const value = report?.inputs[number];
    setText(level.current, value?.toFixed(2) ?? "–");
    level.current?.parentElement?.style.setProperty("--at", `${100 * (value ?? 0)}%`);
  });
  return (
    <li>
      <span className="quiet">{number}</span>
      <output ref={level} aria-live="off" aria-label={`Input ${number}`} />
    </li>
  );
}
