import { useRef } from "react";
import type { ChangeLink } from "../protocol";
import { sendEdit } from "../server/edits";
import { useEachReport } from "../server/machines";
import type { ShownBoard } from "../state/wireState";
import { notify } from "../ui/noticeStore";
import { setText } from "../ui/setText";
import { Check, Row, TextField } from "../widgets/fields";
import { parseInputs, spellInputs } from "./inputLists";
import { LinkForm, OffsetRow } from "./LinkFields";

export function BoardFields({ owner: { to, link, board, form, baud } }: { owner: ShownBoard }) {
  const change = (values: Omit<ChangeLink, "edit" | "to">) =>
    sendEdit("inspector", { edit: "change_link", to, ...values });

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
      {/* Not in the form, where a double click resets a row: that would start the machine, or drop it. */}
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
      <LinkForm to={to} fields={form} />
      {board.baud > 0 && (
        <Row title="Baud">
          <TextField
            label="Baud"
            value={String(baud || "")}
            placeholder={String(board.baud)}
            onChange={setBaud}
          />
        </Row>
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
