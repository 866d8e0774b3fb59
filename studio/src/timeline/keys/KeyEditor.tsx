import "./keys.css";
import type { ShowView } from "../../protocol";
import type { PlacedClip } from "../placedClips";
import { useFraming } from "../useScaling";
import { KeyGraph } from "./KeyGraph";
import { chooseTrack, trackChannel, useKeysOf } from "./keyState";

export function KeyEditor({ view, placed }: { view: ShowView; placed: PlacedClip }) {
  const { tracks, track, index } = useKeysOf(placed.clip.id, view.revision);
  useFraming(placed.placement.start_s, placed.placement.end_s);
  return (
    <div className="timeline-row key-editor">
      <ul aria-label="Tracks">
        {Object.entries(tracks).map(([name, keys]) => (
          <li key={name}>
            <button
              type="button"
              className="menu-item"
              aria-pressed={name === track}
              onClick={() => chooseTrack(name)}
            >
              <span className="one-line">{name}</span>
              <span className="quiet">{keys.length}</span>
            </button>
          </li>
        ))}
      </ul>
      <KeyGraph
        placed={placed}
        saved={tracks[track] ?? []}
        selected={index}
        channel={trackChannel(view, track)}
        rate_hz={view.show.rate_hz}
      />
    </div>
  );
}
