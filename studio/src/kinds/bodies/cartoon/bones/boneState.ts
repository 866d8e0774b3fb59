/** What is chosen among a cartoon's bones and pins, and the limb that is being clicked out. */

import { create } from "zustand";
import type { AddCartoonLimb } from "../../../../protocol";
import { chooseTool, editCartoon, editor, type Point, refreshSheet } from "../editorState";

export type LimbKind = NonNullable<AddCartoonLimb["like"]>;

type BoneState = {
  bone: string;
  pin: string;
  /** The joints of the new limb so far, each with the picture that it is on, or "". */
  limb: { point: Point; picture: string }[];
  like: LimbKind;
};

export const useBones = create<BoneState>(() => ({ bone: "", pin: "", limb: [], like: "tail" }));

export const choose = (chosen: { bone?: string; pin?: string }) =>
  useBones.setState({ bone: "", pin: "", limb: [], ...chosen });

export async function finishLimb(): Promise<void> {
  const { limb, like } = useBones.getState();
  if (limb.length < 2) return;
  const before = new Set(editor().sheet?.soft.bones.map(({ name }) => name));
  // Its base is often on the body, which it should not bend if it has a picture of its own.
  const pictures = limb.slice(1).flatMap(({ picture }) => picture || []);
  choose({});
  if (
    !(await editCartoon({ edit: "add_cartoon_limb", joints: limb.map(({ point }) => point), like, pictures }))
  )
    return;
  await refreshSheet();
  chooseTool("joint");
  choose({
    bone: editor().sheet?.soft.bones.find((bone) => bone.like !== null && !before.has(bone.name))?.name,
  });
}

/** Takes back the new limb's last joint, or else removes the chosen pin or bone. */
export function removeChosen(): void {
  const { bone, pin, limb } = useBones.getState();
  if (pin) editCartoon({ edit: "remove_pin", name: pin });
  if (bone) editCartoon({ edit: "remove_cartoon_bone", bone });
  useBones.setState({ bone: "", pin: "", limb: limb.slice(0, -1) });
}
