import type { ComponentProps } from "react";
import { closeDialog } from "../state/shellState";
import { Dialog } from "../ui/Dialog";
import { StopButton } from "./StopButton";

type Props = Omit<ComponentProps<typeof Dialog>, "onClose" | "actions"> & { onClose?: () => void };

/** A dialog with its own STOP button, since a dialog makes the page behind it inert. */
export function StudioDialog({ onClose = closeDialog, ...dialog }: Props) {
  return <Dialog {...dialog} onClose={onClose} actions={<StopButton />} />;
}
