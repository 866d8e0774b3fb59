import type { FaceBody } from "../../../protocol";
import type { BodyEditor } from "../../../state/bodyEditor";
import { Presets } from "./Presets";

export const editor: BodyEditor<FaceBody> = {
  UnderStage: Presets,
};
