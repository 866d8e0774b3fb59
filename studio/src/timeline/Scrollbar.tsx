import type { CSSProperties } from "react";
import { changeScale, useScale } from "./timelineState";
import { scrolledTo, visibleSeconds } from "./timeScale";

export function Scrollbar({ duration_s }: { duration_s: number }) {
  const scale = useScale();
  const visible_s = visibleSeconds(scale);
  if (scale.left_s === 0 && duration_s <= visible_s) return null;
  const furthest_s = Math.max(duration_s - visible_s / 2, scale.left_s);
  const thumb_px = Math.max((scale.width_px * visible_s) / (furthest_s + visible_s), 32);
  return (
    <input
      type="range"
      className="scrollbar"
      aria-label="Scroll the timeline"
      style={{ width: scale.width_px, "--thumb": `${thumb_px}px` } as CSSProperties}
      max={furthest_s}
      step="any"
      value={scale.left_s}
      onChange={({ target }) => changeScale((now) => scrolledTo(now, target.valueAsNumber))}
      onKeyDown={(event) => event.key.startsWith("Arrow") && event.stopPropagation()}
    />
  );
}
