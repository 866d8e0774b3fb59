import type { PuppetView, Section } from "../protocol";
import { isKey } from "./inputNames";
import { Keycaps } from "./Keycaps";

export type KeyRow = { label: string; keys: string[]; isPose: boolean };

function keyRow(widget: Section["widgets"][number]): KeyRow {
  const channels =
    widget.type === "pad" ? [widget.x, widget.y] : [widget.type === "pose" ? widget.weight : widget.channel];
  return {
    label: widget.type === "slider" ? widget.channel.label : widget.label,
    keys: channels.flatMap((channel) => channel?.inputs.filter(isKey) ?? []),
    isPose: widget.type === "pose",
  };
}

/** What each of a puppet's keys does, in the inspector's order. */
export function keyRows(puppet: PuppetView | undefined): KeyRow[] {
  const widgets = puppet?.sections.flatMap((section) => section.widgets) ?? [];
  return widgets.map(keyRow).filter((row) => row.keys.length > 0);
}

export function KeyList({ rows }: { rows: KeyRow[] }) {
  return (
    <dl className="key-list">
      {rows.map(({ label, keys }) => (
        <div key={`${label} ${keys}`}>
          <dt className="one-line">{label}</dt>
          <dd>
            <Keycaps inputs={keys} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
