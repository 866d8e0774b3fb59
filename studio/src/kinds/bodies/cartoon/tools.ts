/** The tools of each mode, and their keys. */

import {
  Bone,
  Circle,
  Crosshair,
  Eye,
  Lasso,
  type LucideIcon,
  MousePointer2,
  Move,
  PaintBucket,
  Pencil,
  PersonStanding,
  Pin,
  Slash,
  Smile,
  Spline,
  Square,
  Stamp,
  Type,
  Waypoints,
  Wind,
} from "lucide-react";
import type { BoneTool, Tool } from "./editorState";

export type ToolButton = { tool: Tool; icon: LucideIcon; label: string; key: string; hint: string };

const button = (tool: Tool, icon: LucideIcon, label: string, key: string, hint: string) => ({
  tool,
  icon,
  label,
  key,
  hint,
});

const DRAWING_TOOLS: ToolButton[] = [
  button(
    "pick",
    MousePointer2,
    "Pick",
    "M",
    "Drag a point or a shape. A line's end carries all that follows it.",
  ),
  button("lasso", Lasso, "Lasso", "L", "Draw round some things, or some of an image, and then press Part."),
  button(
    "line",
    Slash,
    "Line",
    "V",
    "Drag a line, or click to go on from the last. Start on a point to branch.",
  ),
  button("gap", Waypoints, "Invisible line", "I", "It is not seen, but carries what follows it."),
  button("curve", Spline, "Curve", "C", "Sweep an arc. It is a line of the chain, like any other."),
  button(
    "freehand",
    Pencil,
    "Freehand",
    "J",
    "A pen's pressure sets the width. End where you began to close it.",
  ),
  button("ellipse", Circle, "Ellipse", "E", "Drag from corner to corner. It rides on the nearest point."),
  button("rectangle", Square, "Rectangle", "R", "Drag from corner to corner."),
  button("fill", PaintBucket, "Fill", "F", "Click a shape, or the last of the lines round an area."),
  button("text", Type, "Text", "@", "Type it in the inspector, and click to place it."),
  button("symbol", Stamp, "Symbol", "*", "Choose it in the inspector, and click to place it."),
  button("eye", Eye, "Eye", "Y", "Drag out from its middle. It blinks, looks about and feels."),
  button("mouth", Smile, "Mouth", "U", "Drag out from its middle. It talks and smiles."),
  button("pivot", Crosshair, "Pivot", "T", "Put the point that this picture turns about."),
  button("origin", Move, "Origin", "O", "Drag to move this whole picture."),
];

const ANIMATING_TOOLS: ToolButton[] = [
  button(
    "pick",
    MousePointer2,
    "Reshape",
    "M",
    "Drag a line's end, or a shape, to where this step takes it.",
  ),
  button(
    "bend",
    PersonStanding,
    "Bend",
    "B",
    "Drag a hand or a foot, and its limb bends. Drag a part to turn it.",
  ),
  button("origin", Move, "Origin", "O", "Drag the picture along. It goes that far again each time."),
  button(
    "line",
    Slash,
    "Insert line",
    "V",
    "Click where it ends. One more follows the picked element each time.",
  ),
  button("gap", Waypoints, "Insert invisible line", "I", "Click where it ends. One more is added each time."),
  button("symbol", Stamp, "Insert symbol", "*", "Click where it goes. One more is added each time."),
  button("text", Type, "Insert text", "@", "Click where it goes. One more is added each time."),
];

export const PIN_ICONS = { fixed: Pin, draggable: Move, dangling: Wind };

const BONE_TOOLS: ToolButton[] = [
  button("joint", MousePointer2, "Joints", "B", "Drag a dot to where the drawing should bend."),
  button("limb", Bone, "Limb", "N", "Click from the body out to the tip. Click the tip again to finish."),
  button("fixed", PIN_ICONS.fixed, "Fixed pin", "X", "Click a spot that should stay where it is."),
  button(
    "draggable",
    PIN_ICONS.draggable,
    "Draggable pin",
    "G",
    "Click a spot that you will drag in Perform.",
  ),
  button("dangling", PIN_ICONS.dangling, "Dangling pin", "D", "Click a spot that should swing by itself."),
];

export const TOOLS = { draw: DRAWING_TOOLS, bones: BONE_TOOLS, animate: ANIMATING_TOOLS };

export const isBoneTool = (tool: Tool): tool is BoneTool => BONE_TOOLS.some((each) => each.tool === tool);

/** Draw and Bones share their keys, so a key for a tool of one leaves the other. */
export const toolsByKey = (isAnimating: boolean) =>
  isAnimating ? ANIMATING_TOOLS : [...DRAWING_TOOLS, ...BONE_TOOLS];
