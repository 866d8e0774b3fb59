import { X } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { IconButton } from "./IconButton";

type Props = {
  title: string;
  className: string;
  onClose: () => void;
  actions?: ReactNode;
  children: ReactNode;
};

/** Open for as long as it is mounted. */
export function Dialog({ title, className, onClose, actions, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    dialog.current?.showModal();
    (dialog.current?.querySelector<HTMLElement>("[type=submit]") ?? dialog.current)?.focus();
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose} tabIndex={-1}>
      <div className={`dialog-card ${className}`}>
        <header>
          <h2>{title}</h2>
          <IconButton icon={X} label="Close" onClick={() => dialog.current?.close()} />
        </header>
        {children}
      </div>
      {actions && <div className="dialog-actions">{actions}</div>}
    </dialog>
  );
}
