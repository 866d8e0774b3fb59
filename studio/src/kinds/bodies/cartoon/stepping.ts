/** The steps of the move that is being defined. */

import type { Element, Step } from "../../../protocol";
import { useServer } from "../../../server/state";
import { notify } from "../../../ui/noticeStore";
import { editCartoon, editor, setEditor } from "./editorState";
import { act } from "./gestures";

const PAUSE: Step = { duration_s: 0.25, eased: true, set: {}, nudge: {}, fire: [], alter: [] };

const puppet = () => useServer.getState().view?.show.puppets[editor().puppet];
const steps = () => puppet()?.moves[editor().move]?.steps ?? [];

/** Goes on to a new step. After the last, that exists only once it has an action, or is ended as a pause. */
export async function endStep(): Promise<void> {
  const { move, step } = editor();
  const { duration_s, eased } = steps()[Math.min(step, steps().length - 1)] ?? PAUSE;
  const isLast = step === steps().length - 1;
  const pause = { ...PAUSE, duration_s, eased };
  if (isLast || (await editCartoon({ edit: "insert_step", move, step: pause, index: step + 1 })))
    setEditor({ step: step + 1 });
}

export const nextStep = () => setEditor({ step: (editor().step + 1) % Math.max(steps().length, 1) });

export function eraseStep(): void {
  const { move, step } = editor();
  if (step < steps().length) editCartoon({ edit: "set_step", move, index: step, step: null });
  setEditor({ step: Math.max(step - 1, 0) });
}

export function changeStep(changes: Partial<Step>, gesture = ""): void {
  const { move, step: index } = editor();
  const old = steps()[index];
  if (old) editCartoon({ edit: "set_step", move, index, step: { ...old, ...changes } }, gesture);
  else editCartoon({ edit: "insert_step", move, step: { ...PAUSE, ...changes } }, gesture);
}

export function pickedElement(): Element | undefined {
  const body = puppet()?.body;
  if (body?.kind !== "cartoon") return undefined;
  const chains = [
    ...Object.values(body.pictures).map(({ elements }) => elements),
    ...Object.values(body.symbols),
  ];
  return chains.flat().find(({ id }) => id === editor().picked.at(-1));
}

/** Replaces a picked text by the pen's text, or a picked symbol by the pen's symbol or else its letter. */
export function replacePicked(): void {
  const [{ pen }, kind] = [editor(), pickedElement()?.kind];
  if (kind !== "symbol" && kind !== "text") notify("stage", "Pick a symbol or a text to replace.");
  else editCartoon(act("replace", { shows: (kind === "symbol" && pen.symbol) || pen.text }));
}
