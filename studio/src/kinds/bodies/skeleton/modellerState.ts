/** The modeller's settings, and the view that the server last drew for them. */

import { create } from "zustand";
import type { CanvasNode } from "../../../picture/canvasNodes";
import type { AnyEdit, Catalogue, ModellerPane, ModellerRequest, Pane, Picked } from "../../../protocol";
import { sendEdit } from "../../../server/edits";

export type Tool = Exclude<ModellerRequest["tool"], "cover" | undefined>;
export type PaneName = Pane["name"];
export type PaneChoices = Pick<Pane, "look" | "hidden" | "others">;
export type DrawnPane = ModellerPane & { under?: CanvasNode; over?: CanvasNode };

type ModellerState = {
  puppet: string;
  tool: Tool;
  mirror: boolean;
  with_children: boolean;
  /** The inspector's changes also go to all the joints beyond the picked one. */
  onward: boolean;
  isEditingCover: boolean;
  /** The pane that the keys work in, and that a drag goes on in. */
  active: PaneName;
  isEnlarged: boolean;
  choices: Partial<Record<PaneName, PaneChoices>>;
  sizes: Partial<Record<PaneName, Pick<Pane, "width_px" | "height_px">>>;
  isDragging: boolean;
  isBusy: boolean;
  panes: DrawnPane[];
  picked: Picked | null;
  catalogue: Catalogue;
  reading: string;
  problem: string;
};

export const useModeller = create<ModellerState>(() => ({
  puppet: "",
  tool: "grow",
  mirror: true,
  with_children: true,
  onward: false,
  isEditingCover: false,
  active: "side",
  isEnlarged: false,
  choices: {},
  sizes: {},
  isDragging: false,
  isBusy: false,
  panes: [],
  picked: null,
  catalogue: { joints: [], covers: [] },
  reading: "",
  problem: "",
}));

export const modeller = useModeller.getState;
export const setModeller = useModeller.setState;

export function choose(pane: PaneName, changes: PaneChoices): void {
  setModeller(({ choices }) => ({ choices: { ...choices, [pane]: { ...choices[pane], ...changes } } }));
}

type Without<Edit, Keys extends string> =
  Edit extends Record<Keys, unknown> ? Omit<Edit, Keys | "mirror"> : never;
type Mirrored<Edit> = Edit extends unknown ? ("mirror" extends keyof Edit ? Edit : never) : never;

export function editSkeleton(edit: Without<AnyEdit, "puppet">, gesture = ""): Promise<boolean> {
  return sendEdit("inspector", { ...edit, puppet: modeller().puppet } as AnyEdit, gesture);
}

export function editBothSides(edit: Without<Mirrored<AnyEdit>, "puppet">, gesture = ""): Promise<boolean> {
  const { puppet, mirror } = modeller();
  return sendEdit("inspector", { ...edit, puppet, mirror } as AnyEdit, gesture);
}
