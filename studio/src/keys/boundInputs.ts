import { useServer } from "../server/state";
import { isLearningHere } from "../state/learning";

/** Whether this browser should send this input: it is bound, or a drag or Learn needs it. */
export function isInputWanted(input: string): boolean {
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
