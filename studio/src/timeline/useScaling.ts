import { type RefObject, useEffectEvent, useLayoutEffect } from "react";
import type { ShowView } from "../protocol";
import { useSize } from "../ui/useSize";
import { useWheel } from "../ui/useWheel";
import { changeScale, fitToShow, useTimeline } from "./timelineState";
import { framing, scrolledTo, visibleSeconds, zoomedAt } from "./timeScale";

const WHEEL_LINE_PX = 16;
const WHEEL_DOUBLING_PX = 240;
/** A show that has shrunk below this part of the width is fitted again. */
const LEAST_SHARE = 0.2;

type Area = RefObject<HTMLElement | null>;

/** Fits again only when it has to, so that the scale holds still while clips are edited. */
export function useFitting(timeArea: Area, { duration_s }: ShowView): void {
  const { width_px } = useSize(timeArea);

  useLayoutEffect(() => {
    if (width_px === 0) return;
    useTimeline.setState(({ scale }) => ({ scale: { ...scale, width_px } }));
    if (useTimeline.getState().isFitted) fitToShow();
  }, [width_px]);

  useLayoutEffect(() => {
    const { scale, isFitted } = useTimeline.getState();
    const share = duration_s / visibleSeconds(scale);
    if (isFitted && (scale.left_s > 0 || share > 1 || share < LEAST_SHARE)) fitToShow();
  }, [duration_s]);
}

/** Zooms to a stretch of time once, and goes back to the scale that was when the component leaves. */
export function useFraming(start_s: number, end_s: number): void {
  const frame = useEffectEvent(() => changeScale((scale) => framing(scale, start_s, end_s)));
  useLayoutEffect(() => {
    const before = useTimeline.getState();
    frame();
    return before.isFitted ? fitToShow : () => changeScale(({ width_px }) => ({ ...before.scale, width_px }));
  }, []);
}

export function useWheelScaling(body: Area, timeArea: Area): void {
  useWheel(body, (wheel) => {
    const unit_px = wheel.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : WHEEL_LINE_PX;
    const [across_px, down_px] = [wheel.deltaX * unit_px, wheel.deltaY * unit_px];
    if (wheel.ctrlKey || wheel.metaKey) {
      const x_px = Math.max(wheel.clientX - (timeArea.current?.getBoundingClientRect().left ?? 0), 0);
      changeScale((scale) => zoomedAt(scale, x_px, 2 ** (-down_px / WHEEL_DOUBLING_PX)));
    } else if (wheel.shiftKey || Math.abs(across_px) > Math.abs(down_px)) {
      changeScale((scale) => scrolledTo(scale, scale.left_s + (across_px || down_px) / scale.px_per_s));
    } else return;
    wheel.preventDefault();
  });
}
