import { create } from "zustand";
import type { Puppet, ShowView } from "../protocol";
import { http, messageOf } from "../server/http";
import { playheadSeconds } from "../server/playhead";
import { selectedPuppetName, selectPuppet } from "../state/selection";
import { select } from "../timeline/timelineState";
import { dismiss, notify } from "../ui/noticeStore";
import { importOptionsFor } from "./ImportDialog";
import { withLayersBundled } from "./layerBundles";

/** The body of the puppet that was last imported. */
export const useNewcomer = create<{ body?: Puppet["body"] }>(() => ({}));

/** Selects the new puppet and the new clip. A sound is preferred, to show its Lip sync button. */
function selectWhatIsNew(before: ShowView, after: ShowView): void {
  const newcomer = after.puppets.find(({ name }) => !Object.hasOwn(before.show.puppets, name));
  if (newcomer) selectPuppet(newcomer.name, false);
  if (newcomer) useNewcomer.setState({ body: after.show.puppets[newcomer.name]?.body });
  const added = after.clips.filter(({ id }) => !before.clips.some((clip) => clip.id === id));
  const clip = added.find(({ has_sound }) => has_sound) ?? added[0];
  if (clip) select({ clip: clip.id });
}

/** Imports files at the playhead, for the selected puppet. */
export async function importFiles(files: File[]): Promise<void> {
  const [at_s, puppet] = [playheadSeconds(), selectedPuppetName()];
  for (const file of await withLayersBundled(files)) {
    // If the server is down, the import below reports that.
    const options = await importOptionsFor(file).catch(() => ({}));
    if (!options) continue;
    const waiting = notify("stage", `Importing ${file.name}…`);
    try {
      const before = await http.view(); // The store's view may be out of date.
      const { notes } = await http.importFile(file, at_s, puppet, options);
      selectWhatIsNew(before, await http.view());
      notify("stage", notes.join("\n") || `Imported ${file.name}.`);
    } catch (error) {
      notify("stage", messageOf(error), true);
    }
    dismiss(waiting);
  }
}

export function chooseFilesToImport(): void {
  const chooser = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  chooser.onchange = () => importFiles([...(chooser.files ?? [])]);
  chooser.click();
}
