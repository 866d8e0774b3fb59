import { useServer } from "../server/state";
import { isLearningHere } from "../state/learning";

/** Whether the show wants to hear this input of the browser's. */
export function isWanted(input: string): boolean {
  const { view } = useServer.getState();
  const puppets = Object.values(view?.show.puppets ?? {});
  const isDragging =
    /^pointer:(x|y|button)$/.test(input) && view?.puppets.some(({ is_draggable }) => is_draggable);
  return (
    isDragging ||
    isLearningHere() ||
    puppets.some(({ bindings }) => bindings.some((bound) => bound.input === input))
  );
}
