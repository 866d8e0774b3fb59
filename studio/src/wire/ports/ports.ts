import type { PortPreset, SetPort } from "../../protocol";
import { sendEdit } from "../../server/edits";
import { useDraft } from "../../server/useDraft";
import type { Port } from "../../state/wireState";
import { choosePort, type ShownBoard, type ShownPort } from "../../state/wireState";
import type { NoticePlace } from "../../ui/noticeStore";

export const portName = ({ owner, port }: ShownPort) => `${owner.board.port_word} ${port.number}`;

/** "position", "level" or "on_off". */
export const outputOf = ({ owner, port }: ShownPort) => owner.portKinds[port.kind]?.output;

export function settingOf({ owner, port: saved }: ShownPort, port: Port): SetPort {
  return { edit: "set_port", to: owner.to, port, replacing: saved.number };
}

export const usePort = <Settings extends Port>(own: ShownPort<Settings>, place: NoticePlace) =>
  useDraft(own.port, (port) => settingOf(own, port), place);

/** After the highest that there is, or on a free port among those that suit it. */
export async function addPort(
  { to, ports, board }: ShownBoard,
  { port: fresh, numbers }: PortPreset,
): Promise<void> {
  const isFree = (number: number) => ports.every(({ port }) => port.number !== number);
  const number =
    numbers.find(isFree) ??
    Math.max(board.first_number, ...ports.map(({ port, number_count }) => port.number + number_count));
  if (await sendEdit("ports", { edit: "set_port", to, port: { ...fresh, number } })) choosePort(to, number);
}
