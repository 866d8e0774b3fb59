import { Copy } from "lucide-react";
import { type SubmitEvent, useState } from "react";
import type { KnownShow } from "../protocol";
import { ErrorText } from "../ui/ErrorText";
import { IconButton } from "../ui/IconButton";
import { useOpening } from "./useOpening";

type OnCopy = (show: KnownShow) => void;

export function OpenShow({ recent, onCopy }: { recent: KnownShow[]; onCopy: OnCopy }) {
  return (
    <section className="start-card">
      <h2>Open a show</h2>
      <ul className="recent-shows" aria-label="Recent shows">
        {recent.map((show) => (
          <RecentShow key={show.folder} show={show} onCopy={onCopy} />
        ))}
      </ul>
      <FolderForm />
    </section>
  );
}

function RecentShow({ show, onCopy }: { show: KnownShow; onCopy: OnCopy }) {
  const { open, isBusy, error } = useOpening();
  return (
    <li>
      <button
        type="button"
        aria-label={`Open ${show.name}`}
        disabled={isBusy}
        onClick={() => open(() => show.folder)}
      >
        <strong className="one-line">{show.name}</strong>
        <span className="accent">{isBusy ? "Opening…" : show.is_this_one && "This show"}</span>
        <small className="one-line" title={show.folder}>
          {show.folder}
        </small>
      </button>
      <IconButton icon={Copy} label={`Copy ${show.name}`} onClick={() => onCopy(show)} />
      <ErrorText text={error} />
    </li>
  );
}

function FolderForm() {
  const [folder, setFolder] = useState("");
  const { open, isBusy, error } = useOpening();

  function submit(event: SubmitEvent) {
    event.preventDefault();
    open(() => folder.trim());
  }

  return (
    <form className="folder-form" onSubmit={submit}>
      <label className="text-field">
        Another show's folder
        <input
          required
          spellCheck={false}
          value={folder}
          onChange={({ target }) => setFolder(target.value)}
        />
      </label>
      <button type="submit" className="button" disabled={isBusy}>
        {isBusy ? "Opening…" : "Open"}
      </button>
      <ErrorText text={error} />
    </form>
  );
}
