import { create } from "zustand";
import { useServer } from "../server/state";
import type { Placement } from "./clips/clipGestures";
import { fitted, type TimeScale } from "./timeScale";

export const LANE_PX = 40;

/** A clip shown where a gesture has put it, until the show says so too. */
export type Draft = { clip: number; placement: Placement; snapped_s: number | null };

/** At most one of these. A clip's keys take the place of the layers while it `isOpen`. */
type Selection = {
  clip?: number;
  isOpen?: boolean;
  layer?: string;
  marker?: string;
  cut?: number;
  title?: number;
  hold?: number;
  eyeline?: number;
};

type TimelineState = {
  scale: TimeScale;
  /** Until the user zooms or scrolls, the scale keeps the whole show in sight. */
  isFitted: boolean;
  selection: Selection;
  draft: Draft | null;
};

export const useTimeline = create<TimelineState>(() => ({
  scale: fitted(1000, 0),
  isFitted: true,
  selection: {},
  draft: null,
}));

export const useScale = () => useTimeline((timeline) => timeline.scale);
export const useSelection = () => useTimeline((timeline) => timeline.selection);
export const select = (selection: Selection) => useTimeline.setState({ selection });

export function changeScale(change: (scale: TimeScale) => TimeScale): void {
  useTimeline.setState(({ scale }) => ({ scale: change(scale), isFitted: false }));
}

export function fitToShow(): void {
  const duration_s = useServer.getState().view?.duration_s ?? 0;
  useTimeline.setState(({ scale }) => ({ scale: fitted(scale.width_px, duration_s), isFitted: true }));
}
