import { useServer } from "../server/state";
import { isLearningHere } from "../state/learning";

/** Whether the show wants to hear this input of the browser's. */
export function isWanted(input: string): boolean {
  const puppets = Object.values(useServer.getState().view?.show.puppets ?? {});
  const isDragging =
    /^pointer:(x|y|button)$/.test(input) &&
    puppets.some(({ body }) => ["cartoon", "skeleton", "model"].includes(body.kind));
  return (
    isDragging ||
    isLearningHere() ||
    puppets.some(({ bindings }) => bindings.some((bound) => bound.input === input))
  );
}
