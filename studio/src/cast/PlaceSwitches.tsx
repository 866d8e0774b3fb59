import { Eye, EyeOff, Lock, LockOpen } from "lucide-react";
import type { ShowView } from "../protocol";
import { sendEdit } from "../server/edits";
import { playheadSeconds } from "../server/playhead";
import { useEditedShot } from "../state/shots";
import { IconButton } from "../ui/IconButton";

/** Locks and hides a puppet in the shot at the playhead. */
export function PlaceSwitches({ view, puppet }: { view: ShowView; puppet: string }) {
  const { places, world } = useEditedShot(view).shot;
  const standing = places[puppet] ? undefined : view.show.stage.worlds[world]?.places[puppet];
  const place = places[puppet] ?? standing;
  if (!place) return null;
  const edit = standing ? "stand_puppet" : "place_puppet";
  return (
    <>
      {standing && (
        <IconButton
          icon={standing.locked ? Lock : LockOpen}
          label={`Lock ${puppet}`}
          aria-pressed={standing.locked}
          onClick={() =>
            sendEdit("cast", {
              edit: "stand_puppet",
              puppet,
              at_s: playheadSeconds(),
              locked: !standing.locked,
            })
          }
        />
      )}
      <IconButton
        icon={place.hidden ? EyeOff : Eye}
        label={`Hide ${puppet}`}
        aria-pressed={place.hidden}
        onClick={() => sendEdit("cast", { edit, puppet, at_s: playheadSeconds(), hidden: !place.hidden })}
      />
    </>
  );
}
