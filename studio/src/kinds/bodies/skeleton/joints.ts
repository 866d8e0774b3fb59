/** What the modeller's sections share. */

import type { ChangeJoint, Joint } from "../../../protocol";
import { editBothSides, modeller } from "./modellerState";

export type JointProps = { name: string; joint: Joint };
type Changes = Omit<ChangeJoint, "edit" | "puppet" | "joint">;

export function changeJoint(joint: string, changes: Changes, gesture = ""): Promise<boolean> {
  return editBothSides({ edit: "change_joint", joint, onward: modeller().onward, ...changes }, gesture);
}
