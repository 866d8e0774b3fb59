import type { ExportRequest, PuppetView, ShowView } from "../protocol";
import { splitName } from "../state/fullNames";

export type Kind = {
  label: string;
  summary: string;
  has: ("size" | "fps" | "end" | "transparent" | "terms")[];
  /** The file holds one puppet, of those that this accepts. */
  suits?: (puppet: PuppetView, view: ShowView) => boolean;
  isTransparentAtFirst?: boolean;
};

const isSolid = ({ body }: PuppetView) => body === "skeleton" || body === "model";

const isPatched = ({ name }: PuppetView, { links }: ShowView) =>
  Object.values(links).some(({ ports }) => ports.some(({ channel }) => splitName(channel).puppet === name));

export const KINDS: Record<ExportRequest["kind"], Kind> = {
  mp4: { label: "MP4", summary: "A film with sound that plays anywhere.", has: ["size", "fps", "end"] },
  webm: {
    label: "WebM",
    summary: "A film for the web and OBS.",
    has: ["size", "fps", "end", "transparent"],
    isTransparentAtFirst: true,
  },
  mov: {
    label: "MOV",
    summary: "A large, clean film for a video editor.",
    has: ["size", "fps", "end", "transparent"],
    isTransparentAtFirst: true,
  },
  gif: { label: "GIF", summary: "A silent loop. Keep it small and short.", has: ["size", "fps", "end"] },
  png: { label: "Still", summary: "One PNG picture.", has: ["size", "transparent"] },
  "png-sequence": {
    label: "PNGs",
    summary: "A folder of numbered pictures.",
    has: ["size", "fps", "end", "transparent"],
  },
  svg: { label: "SVG", summary: "One picture, for a drawing program.", has: ["size", "transparent"] },
  pdf: {
    label: "PDF",
    summary: "One picture that prints sharply at any size.",
    has: ["size", "transparent"],
  },
  "pdf-pages": {
    label: "Pages",
    summary: "A PDF with a page for each frame, for a flip book or a storyboard.",
    has: ["size", "fps", "end", "transparent"],
  },
  ps: { label: "PS", summary: "One picture, in PostScript.", has: ["size", "transparent"] },
  csv: { label: "CSV", summary: "Motion: one column for each channel.", has: ["fps", "end"] },
  "livelink.csv": {
    label: "Live Link",
    summary: "One face's motion, as a take of the Live Link Face app, for Unreal and others.",
    has: ["fps", "end"],
    suits: ({ has_face }) => has_face,
  },
  glb: {
    label: "GLB",
    summary: "A 3D puppet and its performance, for Blender or a game engine.",
    has: ["terms", "fps", "end"],
    suits: isSolid,
  },
  bvh: { label: "BVH", summary: "The motion of a 3D puppet's joints.", has: ["fps", "end"], suits: isSolid },
  obj: {
    label: "OBJ",
    summary: "A 3D puppet in one pose. Its colours are in an MTL file beside it.",
    has: ["terms"],
    suits: isSolid,
  },
  stl: {
    label: "STL",
    summary: "A 3D puppet in one pose, for a 3D printer.",
    has: ["terms"],
    suits: isSolid,
  },
  h: {
    label: "Firmware",
    summary: "The servos' motion as a header, for an Arduino to play with no computer.",
    has: ["fps", "end"],
    suits: isPatched,
  },
};

export const FAMILIES: Record<string, ExportRequest["kind"][]> = {
  Film: ["mp4", "webm", "mov", "gif", "png-sequence"],
  Picture: ["png", "svg", "pdf", "ps", "pdf-pages"],
  Motion: ["csv", "livelink.csv", "bvh", "h"],
  "3D": ["glb", "obj", "stl"],
};
