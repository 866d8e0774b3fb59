import type { CartoonBody } from "../../../protocol";
import type { BodyEditor } from "../../../state/bodyEditor";
import { DrawingEditor, isWholeFigure } from "./DrawingEditor";
import { DrawingSections } from "./DrawingSections";

export const editor: BodyEditor<CartoonBody> = {
  Centre: DrawingEditor,
  Sections: DrawingSections,
  opensOnImport: isWholeFigure,
};
