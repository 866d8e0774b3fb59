import { Archive } from "lucide-react";
import type { ShelvedTake } from "../protocol";
import { sendEdit } from "../server/edits";
import { formatClock } from "../ui/numbers";
import { MenuItem, Popover } from "../ui/Popover";

export function Shelf({ takes }: { takes: ShelvedTake[] }) {
  if (takes.length === 0) return null;
  return (
    <Popover
      className="button plain"
      title="Takes that are not on the timeline"
      face={
        <>
          <Archive />
          Shelf
          <span className="quiet">{takes.length}</span>
        </>
      }
    >
      <h3 className="caption">Place a take again</h3>
      {takes.map(({ name, duration_s }) => (
        <MenuItem key={name} onChoose={() => sendEdit("timeline", { edit: "place_take", take: name })}>
          <span className="one-line">{name}</span>
          <span className="quiet">{formatClock(duration_s, 1)}</span>
        </MenuItem>
      ))}
    </Popover>
  );
}
