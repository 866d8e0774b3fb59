import { Trash2 } from "lucide-react";
import { useState } from "react";
import type { ChangeLayer, Layer } from "../protocol";
import { sendEdit } from "../server/edits";
import { IconButton } from "../ui/IconButton";

const SWITCHES = [
  { key: "mute", label: "Mute" },
  { key: "solo", label: "Solo" },
] as const;

export function LayerHeader({ layer }: { layer: Layer }) {
  const change = (changes: Partial<ChangeLayer>) =>
    sendEdit("timeline", { edit: "change_layer", layer: layer.name, ...changes });
  return (
    <li className="layer-header">
      <LayerName name={layer.name} onRename={(name) => change({ name })} />
      <IconButton
        icon={Trash2}
        label={`Remove layer ${layer.name}`}
        className="remove"
        onClick={() => sendEdit("timeline", { edit: "remove_layer", layer: layer.name })}
      />
      {SWITCHES.map(({ key, label }) => (
        <button
          key={key}
          type="button"
          className="button layer-switch"
          aria-label={`${label} ${layer.name}`}
          aria-pressed={layer[key]}
          title={label}
          onClick={() => change({ [key]: !layer[key] })}
        >
          {label[0]}
        </button>
      ))}
    </li>
  );
}

function LayerName({ name, onRename }: { name: string; onRename: (name: string) => void }) {
  const [isEditing, setEditing] = useState(false);
  if (!isEditing) {
    return (
      <button
        type="button"
        className="layer-name one-line"
        aria-label={`Rename ${name}`}
        title={`Rename ${name}`}
        onClick={() => setEditing(true)}
      >
        {name}
      </button>
    );
  }
  return (
    <input
      ref={takeFocus}
      className="layer-name"
      aria-label="Layer name"
      defaultValue={name}
      maxLength={200}
      onKeyDown={(event) => {
        if (event.key !== "Enter" && event.key !== "Escape") return;
        if (event.key === "Escape") event.currentTarget.value = name;
        event.currentTarget.blur();
      }}
      onBlur={({ target }) => {
        setEditing(false);
        const typed = target.value.trim();
        if (typed && typed !== name) onRename(typed);
      }}
    />
  );
}

function takeFocus(input: HTMLInputElement | null): void {
  input?.focus();
  input?.select();
}
