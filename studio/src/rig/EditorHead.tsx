import { ArrowLeft, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { deselect } from "../state/rig/rigState";
import { IconButton } from "../ui/IconButton";

type Props = { kind: string; onRemove?: () => void; children: ReactNode };

export function EditorHead({ kind, onRemove, children }: Props) {
  return (
    <header className="editor-head">
      <IconButton icon={ArrowLeft} label="Back to shaping" onClick={deselect} />
      <span className="caption">{kind}</span>
      {children}
      {onRemove && <IconButton icon={Trash2} label={`Remove ${kind}`} onClick={onRemove} />}
    </header>
  );
}
