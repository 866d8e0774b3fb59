import { send } from "../server/connection";

/** A whole move, or one step of it. A touch outranks a move, so the hands let go first. */
export function perform(puppet: string, move: string, step?: number): void {
  send({ type: "let_go" });
  send({ type: "fire", move: `${puppet}.${move}`, step });
}
