import type { ComponentProps } from "react";
import { Dialog } from "../ui/Dialog";
import { StopButton } from "./StopButton";
import { closeDialog } from "./shellState";

/** A dialog makes the page behind it inert, so it brings its own STOP to the same spot. */
export function StudioDialog(props: Omit<ComponentProps<typeof Dialog>, "onClose" | "actions">) {
  return <Dialog {...props} onClose={closeDialog} actions={<StopButton />} />;
}
