import {
  Box,
  Eye,
  GitBranchPlus,
  type LucideIcon,
  Move,
  Rotate3d,
  Route,
  Scaling,
  Smile,
} from "lucide-react";
import type { Tool } from "./modellerState";

export const TOOLS: Record<Tool, { label: string; key: string; icon: LucideIcon; hint: string }> = {
  grow: {
    label: "Grow",
    key: "G",
    icon: GitBranchPlus,
    hint: "Drag from a joint to grow another: a back, neck or tail in Side, a pair of limbs in Front.",
  },
  move: { label: "Move", key: "M", icon: Move, hint: "Drag a joint, or one of its arrows." },
  turn: {
    label: "Turn",
    key: "R",
    icon: Rotate3d,
    hint: "Drag X or Y to extend, P to rotate about the parent, or Z to reorient.",
  },
  size: {
    label: "Size",
    key: "S",
    icon: Scaling,
    hint: "Drag L to lengthen, or a yellow knob for the girth.",
  },
  eye: {
    label: "Eye",
    key: "E",
    icon: Eye,
    hint: "Click on the head, beside its middle, for a pair of eyes.",
  },
  mouth: {
    label: "Mouth",
    key: "U",
    icon: Smile,
    hint: "Click on the head for a mouth, or drag one to move it.",
  },
  object: {
    label: "Object",
    key: "O",
    icon: Box,
    hint: "Drag to move the whole object, or drag ↻ to turn it.",
  },
  travel: {
    label: "Travel",
    key: "T",
    icon: Route,
    hint: "Drag up to the yellow child, down to the parent, and sideways to choose. The arrow keys do too.",
  },
};
