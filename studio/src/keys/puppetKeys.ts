/** Sends the keys that the show binds, or that Learn waits for, as signals. */

import { create } from "zustand";
import { send } from "../server/connection";
import { useServer } from "../server/state";
import { endLearning, isLearningHere } from "../state/learning";
import { isInputWanted } from "./boundInputs";
import { isKeyboardTaken } from "./focus";

export const useHeldKeys = create<{ inputs: string[] }>(() => ({ inputs: [] }));

const held = () => useHeldKeys.getState().inputs;

function signal(inputs: string[], value: 0 | 1): void {
  if (inputs.length === 0) return;
  send({ type: "signals", values: Object.fromEntries(inputs.map((input) => [input, value])) });
  const others = held().filter((input) => !inputs.includes(input));
  useHeldKeys.setState({ inputs: value ? [...others, ...inputs] : others });
}

const releaseAll = () => signal(held(), 0);

/** Keys that work the studio itself, which Learn does not bind. */
function isStudioKey({ key, target }: KeyboardEvent): boolean {
  return (
    ["Tab", "Shift", "Escape", " "].includes(key) || (key === "Enter" && target instanceof HTMLButtonElement)
  );
}

function press(event: KeyboardEvent): void {
  // While Command is down, macOS reports no other key's release.
  if (event.key === "Meta") releaseAll();
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || isKeyboardTaken()) return;
  const input = `key:${event.code}`;
  if (isLearningHere() && isStudioKey(event)) {
    if (event.key === "Escape") endLearning();
    return;
  }
  if (!isInputWanted(input)) return;
  event.preventDefault();
  if (!event.repeat) signal([input], 1);
}

function release({ code }: KeyboardEvent): void {
  if (held().includes(`key:${code}`)) signal([`key:${code}`], 0);
}

/** Call it after `listenForShortcuts`, which claims its keys first. */
export function listenForPuppetKeys(until: AbortSignal): void {
  const options = { signal: until };
  window.addEventListener("keydown", press, options);
  window.addEventListener("keyup", release, { ...options, capture: true });
  window.addEventListener("blur", releaseAll, options);
  window.addEventListener("contextmenu", releaseAll, options);
  window.addEventListener("focusin", () => isKeyboardTaken() && releaseAll(), options);
  const unsubscribe = useServer.subscribe((now, before) => {
    if (now.connection === "open" && before.connection !== "open") signal(held(), 1);
  });
  until.addEventListener("abort", unsubscribe);
}
