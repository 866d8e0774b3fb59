import type { PanelProps } from "../state/panelProps";
import { BodyForm } from "../widgets/BodyForm";
import { editorOf } from "./bodyEditors";

export function BodySections(panel: PanelProps) {
  const editor = editorOf(panel);
  if (!editor) return <p className="empty">Select a puppet in the cast to change its look.</p>;
  if (editor.Sections) return <editor.Sections {...editor.props} />;
  const { puppet } = editor.props;
  if (puppet.form.length === 0) return <p className="empty">This puppet has no settings.</p>;
  return <BodyForm puppet={puppet} />;
}
