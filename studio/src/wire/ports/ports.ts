import { Lightbulb, RotateCw, ToggleRight } from "lucide-react";
import type { NewPort, Port, SetPort } from "../../protocol";
import { sendEdit } from "../../server/edits";
import { useDraft } from "../../server/useDraft";
import { choosePort, type Wired, type WiredPort } from "../../state/wireState";
import type { NoticePlace } from "../../ui/noticeBoard";

export const PORT_KINDS = {
  servo: { title: "Servo", Icon: RotateCw },
  dimmer: { title: "Dimmer", Icon: Lightbulb },
  switch: { title: "Switch", Icon: ToggleRight },
};

export const portName = ({ wired, port }: WiredPort) => `${wired.board.port_word} ${port.number}`;

export function settingOf({ wired, port: saved }: WiredPort, port: Port): SetPort {
  return { edit: "set_port", to: wired.to, port, replacing: saved.number };
}

export const usePort = (own: WiredPort, place: NoticePlace) =>
  useDraft(own.port, (port) => settingOf(own, port), place);

/** After the highest that there is, or on a free port among those that suit it. */
export async function addPort({ to, link, board }: Wired, { port: fresh, numbers }: NewPort): Promise<void> {
  const isFree = (number: number) => link.ports.every((port) => port.number !== number);
  const number =
    numbers.find(isFree) ??
    Math.max(board.first_number, ...link.ports.map((port) => port.number + (port.fine ? 2 : 1)));
  if (await sendEdit("ports", { edit: "set_port", to, port: { ...fresh, number } })) choosePort(to, number);
}
