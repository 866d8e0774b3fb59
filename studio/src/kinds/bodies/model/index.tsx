import type { MappingView, ModelBody } from "../../../protocol";
import type { BodyEditor } from "../../../state/bodyEditor";
import { ModelSections } from "./ModelSections";

export const editor: BodyEditor<ModelBody> = {
  Sections: ({ view, puppet, body }) => (
    <ModelSections {...{ view, puppet, body }} mapping={puppet.editor as MappingView} />
  ),
};
