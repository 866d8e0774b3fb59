import { Check, Focus, Undo2 } from "lucide-react";
import type { ChooseView, FrameCast, PuppetView, ShowView } from "../../protocol";
import { send } from "../../server/connection";
import { playheadSeconds } from "../../server/playhead";
import { useEditedShot } from "../../state/shots";
import { IconButton } from "../../ui/IconButton";
import { arrange, useOutlines } from "../arranging";

const SIZES: Record<FrameCast["size"], string> = {
  close: "Close-up",
  medium: "Medium",
  two: "Two-shot",
  wide: "Wide",
};

const choose = (view: ChooseView["view"]) => send({ type: "choose_view", view, at_s: playheadSeconds() });

/** Frames the shot, and leads between its camera and this browser's own view. */
export function ViewBar({ view, puppet }: { view: ShowView; puppet: PuppetView | undefined }) {
  const isAside = useOutlines(({ world }) => world?.is_aside);
  const places = view.show.stage.worlds[useEditedShot(view).shot.world]?.places ?? {};
  const isHere = puppet !== undefined && Object.hasOwn(places, puppet.name);

  function frame(size: FrameCast["size"]) {
    const isSubject = isHere && !puppet.is_light && size !== "wide" && !(size === "two" && puppet.is_prop);
    void arrange({
      edit: "frame_cast",
      at_s: playheadSeconds(),
      size,
      puppets: isSubject ? [puppet.name] : [],
    });
  }

  return (
    <div className="editor-bar view-bar">
      {isAside ? (
        <>
          <button type="button" className="button primary" onClick={() => choose("shot")}>
            <Undo2 />
            Back to the shot
          </button>
          <button type="button" className="button" onClick={() => choose("kept")}>
            <Check />
            Use this view for the shot
          </button>
          <small className="one-line">You are looking around. The shot has not changed.</small>
        </>
      ) : (
        <>
          {Object.entries(SIZES).map(([size, words]) => (
            <button
              key={size}
              type="button"
              className="button"
              onClick={() => frame(size as FrameCast["size"])}
            >
              {words}
            </button>
          ))}
          <small className="one-line">
            Drag the floor to look around. Shift pans, and the wheel dollies.
          </small>
        </>
      )}
      <IconButton
        icon={Focus}
        label="Find what is selected"
        disabled={!isHere}
        onClick={() => choose("selected")}
      />
    </div>
  );
}
