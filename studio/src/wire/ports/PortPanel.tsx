import { Trash2, X } from "lucide-react";
import { sendEdit } from "../../server/edits";
import { chooseLink, choosePort, type ShownPort } from "../../state/wireState";
import { IconButton } from "../../ui/IconButton";
import { notify } from "../../ui/noticeStore";
import { capitalised } from "../../ui/words";
import { TextField } from "../../widgets/fields";
import { portEditor } from "./portEditors";
import { portName, settingOf, usePort } from "./ports";

export function PortPanel({ own }: { own: ShownPort }) {
  const { to, board } = own.owner;
  const [port, change] = usePort(own, "inspector");
  const { Panel } = portEditor(port.kind);

  async function renumber(text: string) {
    if (!/^\d+$/.test(text)) return void notify("inspector", `Give the ${board.port_word}'s number.`, true);
    const number = Number(text);
    if (await sendEdit("inspector", settingOf(own, { ...port, number }))) choosePort(to, number);
  }

  return (
    <section className="port-panel" aria-label={`Chosen ${board.port_word}`}>
      <header>
        <h3>{capitalised(board.port_word)}</h3>
        <TextField
          label={`Number of the ${board.port_word}`}
          value={String(port.number)}
          onChange={renumber}
        />
        <span className="one-line quiet">{port.channel}</span>
        <IconButton
          icon={Trash2}
          label={`Remove ${portName(own)}`}
          onClick={() => sendEdit("inspector", { edit: "remove_port", to, number: port.number })}
        />
        <IconButton icon={X} label={`Close ${portName(own)}`} onClick={() => chooseLink(to)} />
      </header>
      <Panel own={own} port={port} change={change} />
    </section>
  );
}
