import { FlipVertical2, Plus } from "lucide-react";
import { useRef } from "react";
import { useLiveValue } from "../../inspector/useChannel";
import type { ChannelView } from "../../protocol";
import {
  type Curve,
  curveAt,
  flipped,
  levelIn,
  type Point,
  pointInWidestGap,
  widened,
  withPoint,
  withPointMoved,
} from "../../state/rig/curves";
import { IconButton } from "../../ui/IconButton";
import { type Axis, Plot, paintLevel } from "./Plot";

type Props = {
  label: string;
  curve: Curve;
  across: Axis;
  up: Axis;
  /** The channel that the live dot follows. `liveX` maps its value to the curve's x, if the two differ. */
  live: ChannelView;
  liveX?: (value: number) => number;
  onChange: (curve: Curve, gesture?: string) => void;
};

export function CurveEditor({ label, curve, live, liveX = (value) => value, onChange, ...axes }: Props) {
  const surface = useRef<HTMLDivElement>(null);
  const across = widened(
    axes.across.span,
    curve.map(([x]) => x),
  );
  const up = widened(
    axes.up.span,
    curve.map(([, y]) => y),
  );

  // A drag outlives the render that began it, and may have begun by adding a point.
  const newest = useRef(curve);
  newest.current = curve;
  function change(changed: Curve, gesture?: string) {
    newest.current = changed;
    onChange(changed, gesture);
  }

  function add(point: Point, gesture?: string): number {
    change(withPoint(curve, point), gesture);
    return newest.current.indexOf(point);
  }

  useLiveValue(live, (value) => {
    paintLevel(surface.current, "--live-x", across, liveX(value));
    paintLevel(surface.current, "--live-y", up, curveAt(curve, liveX(value)));
  });

  const ends = across.map((x): Point => [x, curveAt(curve, x)]);
  const line = [...ends.slice(0, 1), ...curve, ...ends.slice(1)];
  return (
    <Plot
      label={label}
      across={{ ...axes.across, span: across }}
      up={{ ...axes.up, span: up }}
      surface={surface}
      handles={curve.map((at, index) => ({ label: `Point ${index + 1}`, at }))}
      onMove={(index, to, gesture) => change(withPointMoved(newest.current, index, to, across), gesture)}
      onAdd={add}
      onRemove={curve.length > 2 ? (index) => change(curve.filter((_, at) => at !== index)) : undefined}
      actions={
        <>
          <IconButton
            icon={Plus}
            label="Add point"
            onClick={() => add(pointInWidestGap(curve, across, up))}
          />
          <IconButton icon={FlipVertical2} label="Flip" onClick={() => change(flipped(curve, up))} />
        </>
      }
    >
      <svg viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true">
        <polyline points={line.map(([x, y]) => `${levelIn(across, x)},${1 - levelIn(up, y)}`).join(" ")} />
      </svg>
    </Plot>
  );
}
