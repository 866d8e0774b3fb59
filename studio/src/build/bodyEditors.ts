import { useNewcomer } from "../importing/importFiles";
import type { Puppet } from "../protocol";
import type { BodyEditor, BodyProps } from "../state/bodyEditor";
import type { PanelProps } from "../state/panelProps";
import { useShell } from "../state/shellState";

const EDITORS = import.meta.glob<BodyEditor<Puppet["body"]>>("../kinds/bodies/*/index.tsx", {
  import: "editor",
  eager: true,
});

/** The editor components of the selected puppet's kind of body, if it has any, and their props. */
export function editorOf({ view, puppet }: PanelProps) {
  const parts = puppet && view.show.puppets[puppet.name];
  if (!puppet || !parts) return undefined;
  const props: BodyProps<Puppet["body"]> = { view, puppet, body: parts.body, moves: parts.moves };
  return { ...EDITORS[`../kinds/bodies/${puppet.body}/index.tsx`], props };
}

/** Goes to Build after an import, if the new puppet's editor asks for that. Returns a function that stops it. */
export const openBuildForNewcomers = () =>
  useNewcomer.subscribe(({ body }) => {
    if (body && EDITORS[`../kinds/bodies/${body.kind}/index.tsx`]?.opensOnImport?.(body))
      useShell.setState({ workspace: "Build" });
  });
