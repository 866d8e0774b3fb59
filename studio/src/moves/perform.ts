import { send } from "../server/connection";

/** Fires a move, or one step of it. It lets go of all touches first, since they would override it. */
export function perform(puppet: string, move: string, step?: number): void {
  send({ type: "let_go" });
  send({ type: "fire", move: `${puppet}.${move}`, step });
}
