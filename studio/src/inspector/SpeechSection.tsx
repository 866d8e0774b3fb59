import { type KeyboardEvent, useState } from "react";
import { sendCommand, sendEdit } from "../server/edits";
import { playheadSeconds } from "../server/playhead";
import { useServer } from "../server/state";
import type { PanelProps } from "../state/panelProps";
import { Disclosure } from "../ui/Disclosure";
import { TextField } from "../widgets/fields";

export function SpeechSection({ view, puppet }: PanelProps) {
  const [text, setText] = useState("");
  const [isPlacing, setPlacing] = useState(false);
  const saying = useServer(({ status }) => status?.sayings[0]?.state);
  if (!puppet) return null;
  const own = { puppet: puppet.name, text };
  const voice = view.show.puppets[puppet.name]?.voice ?? "";
  const say = () => sendCommand("inspector", { type: "say", ...own });

  async function place() {
    setPlacing(true);
    await sendEdit("inspector", { edit: "place_saying", ...own, start_s: playheadSeconds() });
    setPlacing(false);
  }

  function sayOnEnter(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    say();
  }

  return (
    <Disclosure title="Say something" isOpenAtFirst={false}>
      <div className="speech">
        <textarea
          className="entry words"
          aria-label="Words to say"
          placeholder="Type a line, and press Enter to hear it"
          value={text}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={sayOnEnter}
        />
        <button type="button" className="button" disabled={!text.trim()} onClick={say}>
          Say
        </button>
        <button type="button" className="button" disabled={!text.trim() || isPlacing} onClick={place}>
          {isPlacing ? "Adding…" : "Add at playhead"}
        </button>
        <button
          type="button"
          className="button"
          disabled={!saying}
          onClick={() => sendCommand("inspector", { type: "hush" })}
        >
          Hush
        </button>
        <TextField
          label="Voice"
          placeholder="Voice, such as en_US-john-medium"
          value={voice}
          onChange={(voice) => sendEdit("inspector", { edit: "set_voice", puppet: puppet.name, voice })}
        />
        {saying === "queued" && <small>Getting the voice ready. A new one is downloaded first.</small>}
      </div>
    </Disclosure>
  );
}
