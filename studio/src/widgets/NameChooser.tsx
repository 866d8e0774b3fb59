import { ChevronDown } from "lucide-react";
import { Fragment, useState } from "react";
import type { Rig } from "../state/rig/rigState";
import { MenuItem, Popover } from "../ui/Popover";

export type NameGroup = { title: string; names: string[]; onChoose: (name: string) => void };

export function channelGroups(rig: Rig, onChoose: NameGroup["onChoose"], except: string[] = []): NameGroup[] {
  const names = Object.keys(rig.view.channels).filter((name) => !except.includes(name));
  return [
    { title: "Controls", names: names.filter((name) => name in rig.parts.controls), onChoose },
    { title: "Actuators", names: names.filter((name) => !(name in rig.parts.controls)), onChoose },
  ];
}

export const poseGroup = (rig: Rig, onChoose: NameGroup["onChoose"]): NameGroup => ({
  title: "Poses",
  names: Object.keys(rig.parts.poses),
  onChoose,
});

/** A button that opens a list of names to search and choose from. */
export function NameChooser({ text, groups }: { text: string; groups: NameGroup[] }) {
  const [sought, setSought] = useState("");
  const [wasOpened, setOpened] = useState(false); // A table has many of these, with long lists.
  const matches = (name: string) => name.toLowerCase().includes(sought.trim().toLowerCase());
  const found = (wasOpened ? groups : [])
    .map((group) => ({ ...group, names: group.names.filter(matches) }))
    .filter((group) => group.names.length > 0);
  return (
    <Popover
      className="button chooser"
      onClick={() => {
        setSought("");
        setOpened(true);
      }}
      face={
        <>
          <span className="one-line">{text}</span>
          <ChevronDown />
        </>
      }
    >
      <input
        className="text-input name-search"
        aria-label="Search"
        data-focused-first
        placeholder="Search"
        value={sought}
        onKeyDown={(event) => {
          if (event.key !== "Enter") return;
          event.preventDefault();
          event.currentTarget.parentElement?.querySelector<HTMLElement>(".menu-item")?.click();
        }}
        onChange={({ target }) => setSought(target.value)}
      />
      {found.map(({ title, names, onChoose }) => (
        <Fragment key={title}>
          <h3 className="caption">{title}</h3>
          {names.map((name) => (
            <MenuItem key={name} onChoose={() => onChoose(name)}>
              <span className="one-line">{name}</span>
            </MenuItem>
          ))}
        </Fragment>
      ))}
      {found.length === 0 && <p className="empty">There is nothing to choose.</p>}
    </Popover>
  );
}
