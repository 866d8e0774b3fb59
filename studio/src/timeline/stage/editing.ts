import { playheadSeconds } from "../../server/playhead";
import { useServer } from "../../server/state";
import { editTimeline } from "../editing";
import { select } from "../timelineState";

/** A new title is low in the frame, with an outline so that it is legible over anything. */
const NEW_TITLE_STYLE = { y: -0.33, outline: "#000000" };

/** The index of a new title, until its text field has taken the focus. */
export const newTitle: { index?: number } = {};

export const addShot = () => editTimeline({ edit: "add_shot", time_s: playheadSeconds() });
export const addCut = (shot: string) => editTimeline({ edit: "add_cut", shot, time_s: playheadSeconds() });

export async function addTitle(): Promise<void> {
  const title = useServer.getState().view?.show.timeline.titles.length ?? 0;
  if (!(await editTimeline({ edit: "add_title", start_s: playheadSeconds(), ...NEW_TITLE_STYLE }))) return;
  newTitle.index = title;
  select({ title });
}
