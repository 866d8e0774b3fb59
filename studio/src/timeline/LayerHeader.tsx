import { GripVertical } from "lucide-react";
import { type KeyboardEvent, type PointerEvent, useState } from "react";
import type { Layer } from "../protocol";
import { newGesture } from "../server/edits";
import { followDrag } from "../ui/drag";
import { IconButton } from "../ui/IconButton";
import { changeLayer, moveLayer } from "./editing";
import { LANE_PX, select, useTimeline } from "./timelineState";

const SWITCHES = [
  { key: "mute", label: "Mute" },
  { key: "solo", label: "Solo" },
] as const;

/** `index` counts from the bottom. */
export function LayerHeader({ layer, index }: { layer: Layer; index: number }) {
  const isSelected = useTimeline(
    ({ selection }) => selection.layer === layer.name || layer.clips.some(({ id }) => id === selection.clip),
  );
  const blend = [layer.mode === "add" && "Add", layer.weight !== 1 && `${Math.round(layer.weight * 100)}%`]
    .filter(Boolean)
    .join(" ");

  function drag(press: PointerEvent) {
    const gesture = newGesture();
    let latest = index;
    followDrag(press, {
      move(pointer) {
        const wanted = index - Math.round((pointer.clientY - press.clientY) / LANE_PX);
        if (wanted !== latest) moveLayer(layer.name, wanted, gesture);
        latest = wanted;
      },
    });
  }

  function pressKey(event: KeyboardEvent) {
    if (event.key !== "ArrowUp" && event.key !== "ArrowDown") return;
    event.preventDefault();
    moveLayer(layer.name, index + (event.key === "ArrowUp" ? 1 : -1));
  }

  const selectLayer = () => select({ layer: layer.name });
  return (
    <li className="layer-header" data-selected={isSelected} onPointerDown={selectLayer}>
      <IconButton
        icon={GripVertical}
        label={`Select or reorder ${layer.name}`}
        className="grip"
        onFocus={selectLayer}
        onPointerDown={drag}
        onKeyDown={pressKey}
      />
      <LayerName name={layer.name} onRename={(name) => changeLayer(layer.name, { name })} />
      {blend && <small>{blend}</small>}
      {SWITCHES.map(({ key, label }) => (
        <button
          key={key}
          type="button"
          className="button layer-switch"
          aria-label={`${label} ${layer.name}`}
          aria-pressed={layer[key]}
          title={label}
          onClick={() => changeLayer(layer.name, { [key]: !layer[key] })}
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
