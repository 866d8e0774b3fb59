import type { AddLight, AnyEdit, ShotView, ShowView } from "../protocol";
import { newGesture } from "../server/edits";
import { http } from "../server/http";
import { playheadSeconds } from "../server/playhead";
import { keepSelected } from "../state/selection";
import { arrange } from "./arranging";

/** Makes an edit that adds a puppet, and selects that. */
export async function addAndSelect(edit: AnyEdit, gesture = ""): Promise<void> {
  const before = await http.view();
  if (!(await arrange(edit, gesture))) return;
  const added = (await http.view()).puppets.find(({ name }) => !Object.hasOwn(before.show.puppets, name));
  if (added) keepSelected(added.name);
}

/** A world's first light ends its plain daylight, so a sky comes with it, or all else would go black. */
export async function addLight(view: ShowView, shown: ShotView, light: Partial<AddLight>): Promise<void> {
  const [at_s, gesture] = [playheadSeconds(), newGesture()];
  const places = view.show.stage.worlds[shown.shot.world]?.places ?? {};
  const isLit = view.puppets.some(({ name, is_light }) => is_light && Object.hasOwn(places, name));
  if (!isLit && light.type !== "ambient")
    await arrange({ edit: "add_light", at_s, type: "ambient", name: "sky" }, gesture);
  await addAndSelect({ ...light, edit: "add_light", at_s }, gesture);
}
