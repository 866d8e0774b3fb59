import { type CSSProperties, type KeyboardEvent, useEffect, useMemo, useRef, useState } from "react";
import type { ScriptView } from "../protocol";
import { send } from "../server/connection";
import { http } from "../server/http";
import { useServer } from "../server/state";
import { ErrorText } from "../ui/ErrorText";
import { useSize } from "../ui/useSize";
import { lineAround, lineInsertion } from "./lines";
import { useSavedText } from "./useSavedText";

const LINE_PX = 20;
const SYNTAX = `A line for each thing to do:

nod                  once
nod 3                three times
nod & wink           together
nod until released
wait 0.5             seconds
# a comment

Enter performs the line.`;

function performLine(text: string): void {
  send({ type: "let_go" });
  // A line that is refused has its fault shown beside it.
  http.command({ type: "cue_script", text }).catch(() => {});
}

type Props = { script: ScriptView; saved: string; moves: string[]; isNew: boolean };

export function ScriptEditor({ script: { name, faults }, saved, moves, isNew }: Props) {
  const area = useRef<HTMLTextAreaElement>(null);
  const { text, save, noteFocus } = useSavedText(area, name, saved);
  const lines = useMemo(() => text.split("\n"), [text]);
  const [scroll, setScroll] = useState({ left: 0, top: 0 });
  const [caretLine, setCaretLine] = useState(0);
  const performed = useServer(({ status }) =>
    status?.prompting?.script === name ? status.prompting.line : 0,
  );
  const first = Math.floor(scroll.top / LINE_PX);
  const inSight = [...lines.slice(first, first + useSize(area).height_px / LINE_PX + 2).entries()];
  const faultOn = (number: number) => faults.find(({ line }) => line === number);
  const explained = faultOn(caretLine) ?? faults[0];

  useEffect(() => {
    const field = area.current;
    if (!field || performed === 0) return;
    const [top_px, bottom_px] = [(performed - 1) * LINE_PX, performed * LINE_PX];
    if (top_px < field.scrollTop || bottom_px > field.scrollTop + field.clientHeight)
      field.scrollTop = top_px;
  }, [performed]);

  useEffect(() => {
    if (isNew) area.current?.focus();
  }, [isNew]);

  function pressKey({ key, currentTarget: field, nativeEvent }: KeyboardEvent<HTMLTextAreaElement>) {
    if (key === "Escape") field.blur();
    const { words, end } = lineAround(field.value, field.selectionStart);
    if (key === "Enter" && !nativeEvent.isComposing && words && field.selectionStart === end)
      performLine(words);
  }

  function addLine(move: string) {
    const field = area.current;
    field?.setRangeText(...lineInsertion(field.value, field.selectionStart, move), "end");
    save();
    performLine(move);
  }

  return (
    <>
      <div className="script-editor" style={{ "--line-height": `${LINE_PX}px` } as CSSProperties}>
        <div aria-hidden style={{ top: first * LINE_PX - scroll.top }}>
          {inSight.map(([offset, line]) => {
            const number = first + offset + 1;
            const fault = faultOn(number);
            return (
              <div
                key={number}
                className="script-line"
                data-performed={number === performed}
                data-fault={Boolean(fault)}
              >
                <span className="number">{number}</span>
                {fault && (
                  <span className="one-line">
                    <span className="echo" style={{ marginLeft: -scroll.left }}>
                      {line}
                    </span>
                    {fault.problem}
                  </span>
                )}
              </div>
            );
          })}
        </div>
        <textarea
          ref={area}
          aria-label="Script text"
          aria-invalid={faults.length > 0}
          placeholder={SYNTAX}
          wrap="off"
          spellCheck={false}
          autoCapitalize="off"
          onInput={save}
          onKeyDown={pressKey}
          onFocus={() => noteFocus(true)}
          onBlur={() => noteFocus(false)}
          onSelect={({ currentTarget: field }) =>
            setCaretLine(lineAround(field.value, field.selectionStart).number)
          }
          onScroll={({ currentTarget: field }) => setScroll({ left: field.scrollLeft, top: field.scrollTop })}
        />
      </div>
      <ErrorText text={explained ? `Line ${explained.line}: ${explained.problem}` : ""} />
      <ul className="script-moves" aria-label="Moves to add">
        {moves.map((move) => (
          <li key={move}>
            <button
              type="button"
              className="button"
              aria-label={`Add ${move}`}
              title="Adds a line, and performs it"
              onClick={() => addLine(move)}
            >
              {move}
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
