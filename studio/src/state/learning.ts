/** Learn is the whole show's, but only the browser that asked for it offers its unbound keys and pointer. */

import { create } from "zustand";
import type { Binding, Learn, LearnView, Status } from "../protocol";
import { send } from "../server/connection";
import { useServer } from "../server/state";
import { inputName } from "../ui/inputNames";
import { notify } from "../ui/noticeStore";

export type LearnTarget = Omit<Learn, "type">;

const useAsked = create<{ key: string }>(() => ({ key: "" }));

export const learnKey = ({ puppet, channel, move, calibrate, downwards }: LearnTarget) =>
  JSON.stringify([puppet, channel ?? "", move ?? "", calibrate?.input, calibrate?.channel, !downwards]);

function ownLearning(status: Status | null, askedKey: string): LearnView | null {
  return status?.learning && learnKey(status.learning.request) === askedKey ? status.learning : null;
}

export const isLearningHere = () =>
  ownLearning(useServer.getState().status, useAsked.getState().key) !== null;

export function useOwnLearning<Part>(pick: (learning: LearnView | null) => Part): Part {
  const askedKey = useAsked((asked) => asked.key);
  return useServer((server) => pick(ownLearning(server.status, askedKey)));
}

/** The puppet that this browser has asked Learn to bind. */
let learner = "";

export function learn(target: LearnTarget): void {
  learner = target.calibrate ? "" : target.puppet;
  useAsked.setState({ key: learnKey(target) });
  send({ type: "learn", ...target });
}

export const endLearning = (keep = false) => send({ type: "end_learning", keep });

const targetOf = ({ channel, move }: Binding) => channel || move;

function noteSharedInput(bindings: Binding[], earlier: Binding[]): void {
  const added = bindings.at(-1);
  if (!added || bindings.length <= earlier.length) return;
  learner = "";
  const others = earlier.filter(
    (other) => other.input === added.input && targetOf(other) !== targetOf(added),
  );
  if (others.length > 0)
    notify(
      "stage",
      `${inputName(added.input)} now works ${targetOf(added)} as well as ${others.map(targetOf).join(", ")}.`,
    );
}

useServer.subscribe((now, before) => {
  const [puppet, was] = [now, before].map(({ view }) => view?.show.puppets[learner]);
  if (puppet && was) noteSharedInput(puppet.bindings, was.bindings);
});

// Otherwise another studio's later request for the same channel would count as this one's.
useServer.subscribe((now, before) => {
  const { key } = useAsked.getState();
  if (ownLearning(before.status, key) && !ownLearning(now.status, key)) useAsked.setState({ key: "" });
});
