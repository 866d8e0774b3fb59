/** What the drawing editor is set to, and the sheet that the server last drew for that. */

import { create } from "zustand";
import type { AnyEdit, Draw, Pin, Sheet, SheetRequest } from "../../../protocol";
import { sendEdit } from "../../../server/edits";
import { http } from "../../../server/http";
import { isBoneTool } from "./tools";

export type Point = [number, number];
export type BoneTool = "joint" | "limb" | Pin["kind"];
export type Tool = Draw["tool"] | BoneTool | "pick" | "lasso" | "fill" | "pivot" | "origin" | "bend";
export type Pen = { color: string; fill: string; width: number; text: string; symbol: string };

type EditorState = {
  puppet: string;
  isAnimating: boolean;
  tool: Tool;
  pen: Pen;
  within: string;
  /** The user chose `within`. Otherwise a new shape goes to the part that it is drawn on. */
  isWithinChosen: boolean;
  picked: number[];
  insertsAfter: boolean;
  /** The path that the next stroke is a second version of. */
  secondOf: number | null;
  move: string;
  step: number;
  onion: boolean;
  /** What a drag would do if it ended now. */
  trial: AnyEdit | null;
  /** The lasso that made the pick, which also cuts a part out of an image. */
  lasso: Point[];
  sheet: Sheet | null;
  /** A gesture is being saved, or the sheet is on its way. */
  isBusy: boolean;
};

export const PEN_ON_STAGE = { color: "#f4f1ea", width: 8 };
export const USUAL_FILL = "#d9483f";
/** A pen that shows both on white paper and on the dark stage. */
export const PEN_ON_ART = { color: "#2a7fde", width: 4 };
const FEATURES_ON_ART = "#1c1a22";

export const useEditor = create<EditorState>(() => ({
  puppet: "",
  isAnimating: false,
  tool: "line",
  pen: { ...PEN_ON_STAGE, fill: "", text: "A", symbol: "" },
  within: "",
  isWithinChosen: false,
  picked: [],
  insertsAfter: false,
  secondOf: null,
  move: "",
  step: 0,
  onion: true,
  trial: null,
  lasso: [],
  sheet: null,
  isBusy: false,
}));

export const editor = useEditor.getState;
export const setEditor = useEditor.setState;
export const setPen = (changes: Partial<Pen>) => setEditor({ pen: { ...editor().pen, ...changes } });
export const dropPick = () => setEditor({ picked: [], lasso: [], secondOf: null });
export const drawIn = (within: string, isWithinChosen = within !== "") =>
  setEditor({ within, isWithinChosen, picked: [], lasso: [] });

/** The image that the lasso holds a piece of, if that is what is picked. */
export function lassoedImage(): number | undefined {
  const { picked, lasso, sheet } = editor();
  const isPiece = picked.length === 1 && lasso.length > 0;
  return isPiece
    ? sheet?.handles.find(({ id, kind }) => id === picked[0] && kind === "image")?.id
    : undefined;
}

/** The pen for a tool. Until the user chooses a colour, eyes and mouths on an image are dark. */
function penFor(tool: Tool, pen: Pen): Pen {
  if (pen.color !== PEN_ON_ART.color && pen.color !== FEATURES_ON_ART) return pen;
  return { ...pen, color: tool === "eye" || tool === "mouth" ? FEATURES_ON_ART : PEN_ON_ART.color };
}

/** Drops a lassoed piece of an image from the pick, or Erase would take the whole image. */
export function chooseTool(tool: Tool): void {
  if (lassoedImage() !== undefined) dropPick();
  setEditor({ tool, pen: penFor(tool, editor().pen), lasso: [], secondOf: null });
}

type Own<Edit> = Edit extends { puppet: string } ? Omit<Edit, "puppet"> : never;
export type CartoonEdit = Own<AnyEdit>;

export const forPuppet = (edit: CartoonEdit) => ({ ...edit, puppet: editor().puppet }) as AnyEdit;
export const editCartoon = (edit: CartoonEdit, gesture = "") => sendEdit("sheet", forPuppet(edit), gesture);

function request(): SheetRequest {
  const { puppet, within, picked, isAnimating, move, step, onion, trial } = editor();
  return { puppet, within, picked, move: isAnimating ? move : "", step, onion, trial };
}

async function fetchSheet(wanted: SheetRequest): Promise<Sheet> {
  const { tool, sheet } = editor();
  if (!(wanted.trial && sheet && isBoneTool(tool))) return http.sheet(wanted);
  return { ...sheet, soft: await http.sheetHandles({ ...wanted, within: sheet.within }) };
}

let fetching: Promise<void> | null = null;
let isStale = false;
let suspensions = 0;

/** Fetches the sheet, one request at a time. A call during a request causes one more. */
export function refreshSheet(): Promise<void> {
  if (suspensions > 0) return Promise.resolve();
  isStale = true;
  setEditor({ isBusy: true });
  fetching ??= (async () => {
    while (isStale) {
      isStale = false;
      const wanted = request();
      const sheet = await fetchSheet(wanted).catch(() => null); // The puppet, or the server, has just gone.
      if (sheet && wanted.puppet === editor().puppet) setEditor({ sheet });
    }
    fetching = null;
    setEditor({ isBusy: suspensions > 0 });
  })();
  return fetching;
}

export const pendingSheet = () => fetching ?? Promise.resolve();

/** Runs `work` with refreshes suspended, so that the preview stays until the edit has been saved. */
export async function withRefreshSuspended<Result>(work: () => Promise<Result>): Promise<Result> {
  suspensions++;
  setEditor({ isBusy: true });
  try {
    return await work();
  } finally {
    suspensions--;
    await refreshSheet();
  }
}

/** A click is one point, and a lasso many. Resolves to whether anything is picked. */
export async function pickAt(pick: Point[], near_px: number, adds = false): Promise<boolean> {
  const { tool } = editor();
  const sheet = await http
    .sheet({ ...request(), pick, near_px, adds, is_filling: tool === "fill" })
    .catch(() => null);
  if (!sheet || editor().tool !== tool) return false;
  if (sheet.within !== editor().within) setEditor({ isWithinChosen: false });
  setEditor({ sheet, within: sheet.within, picked: sheet.picked, lasso: pick.length > 2 ? pick : [] });
  return sheet.picked.length > 0;
}

/** The name of the picture that is painted at a point, or "". */
export async function pictureAt(point: Point, near_px: number): Promise<string> {
  const sheet = await http.sheet({ ...request(), trial: null, pick: [point], near_px }).catch(() => null);
  return sheet && sheet.picked.length > 0 ? sheet.within : "";
}

/** Makes the picture under a point the one that is drawn in. */
export async function drawOn(point: Point): Promise<void> {
  const sheet = await http.sheet({ ...request(), drawn_on: point }).catch(() => null);
  if (sheet && sheet.within !== editor().sheet?.within)
    setEditor({ sheet, within: sheet.within, picked: [] });
}

export function stepThroughElements(stride: 1 | -1): void {
  const { sheet, picked } = editor();
  const ids = sheet?.handles.map(({ id }) => id) ?? [];
  const at = ids.indexOf(picked.at(-1) ?? 0);
  const id = ids.at(at < 0 ? Math.min(stride, 0) : (at + stride) % ids.length);
  if (id) setEditor({ picked: [id], lasso: [] });
}
