import type { SkeletonBody } from "../../../protocol";
import type { BodyEditor } from "../../../state/bodyEditor";
import { Modeller } from "./Modeller";
import { ModellerSections } from "./ModellerSections";

export const editor: BodyEditor<SkeletonBody> = {
  Centre: ({ view, puppet, body }) => <Modeller view={view} puppet={puppet.name} body={body} />,
  Sections: ModellerSections,
};
