/** What a press, a drag and a release do with each tool, whether by a pointer, a joystick or keys. */

import type { Act } from "../../../protocol";
import { notify } from "../../../ui/noticeStore";
import { boneIntent, chooseNewPin, extendLimb } from "./bones/boneGestures";
import {
  type CartoonEdit,
  drawOn,
  editCartoon,
  editor,
  forPuppet,
  type Point,
  pendingSheet,
  pickAt,
  setEditor,
  USUAL_FILL,
  withRefreshSuspended,
} from "./editorState";
import { distance, first, type Intent, isDrag, last, type Stroke, shiftedBy, travel } from "./strokes";
import { isBoneTool } from "./tools";

export function act(action: Act["action"], fields: Partial<Act> = {}): CartoonEdit {
  const { move, step, sheet, picked, pen } = editor();
  const element = picked.at(-1) ?? 0;
  const own = { move, step, action, picture: sheet?.within, element, color: pen.color, width: pen.width };
  return { edit: "act", ...own, ...fields };
}

/** Picks a vector's end under the press, or else what the server finds. Resolves to whether it picked any. */
async function pickFor(stroke: Stroke): Promise<boolean> {
  const { sheet, picked } = editor();
  const near = (sheet?.handles ?? [])
    .filter(
      ({ kind, point }) => ["line", "gap"].includes(kind) && distance(point, first(stroke)) < stroke.near_px,
    )
    .sort(
      (a, b) => Number(picked.includes(b.id)) - Number(picked.includes(a.id)) || b.kind.localeCompare(a.kind),
    );
  if (near[0] && !stroke.adds && editor().tool !== "fill") setEditor({ picked: [near[0].id], lasso: [] });
  else if (!(await pickAt([first(stroke)], stroke.near_px, stroke.adds))) return false;
  const isAmongThem = !stroke.adds && editor().picked.every((id) => picked.includes(id));
  if (isAmongThem && !editor().isAnimating) setEditor({ picked }); // So that they are dragged together.
  return true;
}

async function pickingIntent(start: Stroke): Promise<Intent | null> {
  if (!(await pickFor(start))) return null;
  const { tool, isAnimating, picked, sheet, pen } = editor();
  if (tool === "fill")
    return () => ({ edit: "change_elements", elements: picked, fill: pen.fill || USUAL_FILL });
  const handle = sheet?.handles.find(({ id }) => id === picked.at(-1));
  const isVector = handle?.kind === "line" || handle?.kind === "gap";
  return (stroke) => {
    if (!isDrag(stroke) || !handle) return null;
    if (!isAnimating) return { edit: "move_elements", elements: picked, by: travel(stroke) };
    if (tool !== "bend") return act("reshape", { to: shiftedBy(handle.point, stroke) });
    return isVector
      ? act("bend", { to: shiftedBy(handle.point, stroke) })
      : act("bend", { element: 0, grab: first(stroke), to: last(stroke) });
  };
}

function drawingIntent(): Intent | null {
  const { tool, isAnimating, sheet, pen, picked, insertsAfter, secondOf } = editor();
  if (isBoneTool(tool)) return null;
  const [name, origin] = [sheet?.within ?? "", sheet?.origin ?? [0, 0]];
  const shows = tool === "symbol" ? pen.symbol : tool === "text" ? pen.text : "";
  if ((tool === "symbol" || tool === "text") && !shows) {
    notify(
      "stage",
      tool === "text" ? "Type the text in the inspector first." : "Make a symbol first, and choose it.",
    );
    return null;
  }
  switch (tool) {
    case "pivot":
      return (stroke) => ({ edit: "change_picture", name, pivot: last(stroke) });
    case "origin":
      return (stroke) =>
        isAnimating
          ? act("origin", { element: 0, grab: first(stroke), to: last(stroke) })
          : { edit: "change_picture", name, origin: shiftedBy(origin as Point, stroke) };
    case "pick":
    case "lasso":
    case "fill":
    case "bend":
      return null;
  }
  if (isAnimating) {
    const element = picked.at(-1) ?? sheet?.handles.at(-1)?.id ?? 0;
    return (stroke) => act(tool as Act["action"], { element, shows, to: last(stroke) });
  }
  const { color, width, fill } = pen;
  const own = { tool, within: name, after: insertsAfter ? picked.at(-1) : null, second_of: secondOf };
  return (stroke) => {
    const isClick = !isDrag(stroke);
    if (isClick && (tool === "ellipse" || tool === "rectangle")) return null;
    const points = isClick ? [last(stroke)] : stroke.points;
    return {
      edit: "draw",
      ...own,
      points,
      pressures: stroke.pressures,
      color,
      width,
      fill,
      shows,
      snap_px: stroke.near_px,
    };
  };
}

const SHAPE_TOOLS = ["freehand", "ellipse", "rectangle", "text", "symbol", "eye", "mouth"];

/** Waits for any pending sheet, and then for a new shape, chooses the picture under it. */
async function choosePictureFor(stroke: Stroke): Promise<void> {
  await pendingSheet();
  const { tool, isAnimating, isWithinChosen, insertsAfter, secondOf, sheet } = editor();
  const isPlaced = isAnimating || isWithinChosen || insertsAfter || secondOf !== null;
  if (SHAPE_TOOLS.includes(tool) && !isPlaced && sheet && sheet.pictures.length > 1)
    await drawOn(first(stroke));
}

export type Gesture = {
  extend: (point: Point, pressure: number) => void;
  end: (isKept: boolean) => Promise<void>;
};

/** `showTrail` paints a freehand stroke or a lasso at once, without waiting for the server. */
export function beginGesture(stroke: Stroke, showTrail: (points: Point[]) => void): Gesture {
  const { tool } = editor();
  const isTrailed = tool === "freehand" || tool === "lasso";
  const picks = tool === "pick" || tool === "bend" || tool === "fill";
  const intent = isBoneTool(tool)
    ? boneIntent(stroke)
    : picks
      ? pickingIntent(stroke)
      : choosePictureFor(stroke).then(drawingIntent);
  let isOver = false;

  return {
    async extend(point, pressure) {
      stroke.points.push(point);
      stroke.pressures.push(pressure);
      if (isTrailed) return showTrail([...stroke.points]);
      const edit = (await intent)?.(stroke);
      if (edit && !isOver) setEditor({ trial: forPuppet(edit) });
    },
    async end(isKept) {
      isOver = true;
      if (tool === "limb") return isKept ? extendLimb(stroke) : undefined;
      const edit = isKept ? (await intent)?.(stroke) : null;
      if (isKept && tool === "lasso") await pickAt(stroke.points, stroke.near_px, stroke.adds);
      const wasApplied = await withRefreshSuspended(async () => {
        setEditor({ trial: null, secondOf: null });
        return edit ? await editCartoon(edit) : false;
      });
      showTrail([]);
      if (wasApplied && edit?.edit === "add_pin") chooseNewPin();
      if (!wasApplied || edit?.edit !== "draw" || edit.second_of) return;
      // A picture's first click with Line draws an invisible one.
      pickNewest(tool === "gap" || ((tool === "line" || tool === "curve") && edit.points.length === 1));
    },
  };
}

function pickNewest(mayBeGap: boolean): void {
  const { handles = [], within = "" } = editor().sheet ?? {};
  const drawn = handles.filter(({ kind }) => kind !== "gap" || mayBeGap);
  setEditor({ within, picked: drawn.length > 0 ? [Math.max(...drawn.map(({ id }) => id))] : [] });
}
