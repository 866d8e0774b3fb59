import type { ComponentProps } from "react";
import { closeDialog } from "../state/shellState";
import { Dialog } from "../ui/Dialog";
import { StopButton } from "./StopButton";

type Props = Omit<ComponentProps<typeof Dialog>, "onClose" | "actions"> & { onClose?: () => void };

/** A dialog makes the page behind it inert, so it brings its own STOP to the same spot. */
export function StudioDialog({ onClose = closeDialog, ...dialog }: Props) {
  return <Dialog {...dialog} onClose={onClose} actions={<StopButton />} />;
}
