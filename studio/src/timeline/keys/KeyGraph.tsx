import { type KeyboardEvent, type MouseEvent, type PointerEvent, useRef, useState } from "react";
import { ARROWS } from "../../keys/arrows";
import type { ChannelView, KeyView } from "../../protocol";
import { followDrag } from "../../ui/drag";
import { clamp, formatClock } from "../../ui/numbers";
import { useSize } from "../../ui/useSize";
import type { PlacedClip } from "../placedClips";
import { useScale } from "../timelineState";
import { isVisible, spanOnScreen, timeAt, xOf } from "../timeScale";
import { type KeyPart, keysPath, type Spot, shownRange, spotOf, withPartAt } from "./keyShapes";
import { addKey, changeKey, selectKey } from "./keyState";

const PADDING_PX = 14;
const MOST_POINTS = 500;

type Props = {
  placed: PlacedClip;
  saved: KeyView[];
  selected: number;
  channel: Pick<ChannelView, "minimum" | "maximum" | "choices">;
  rate_hz: number;
};

export function KeyGraph({ placed: { placement, source }, saved, selected, channel, rate_hz }: Props) {
  const area = useRef<HTMLDivElement>(null);
  const scale = useScale();
  const [dragged, setDragged] = useState<KeyView | null>(null);
  const keys = dragged && saved[selected] ? saved.with(selected, dragged) : saved;
  const isStepped = channel.choices.length > 0;
  const [low, high] = shownRange(saved, channel);
  const px_per_unit = Math.max(useSize(area).height_px - 2 * PADDING_PX, 1) / (high - low || 1);

  const onTimeline_s = (time_s: number) => placement.origin_s + time_s / source.speed;
  const yOf = (value: number) => PADDING_PX + (high - value) * px_per_unit;
  const place = ({ time_s, value }: Spot): [number, number] => [xOf(scale, onTimeline_s(time_s)), yOf(value)];
  const onGrid = ({ time_s, value }: Spot) => ({
    time_s: Math.round(time_s * rate_hz) / rate_hz,
    value: isStepped ? Math.round(value) : value,
  });

  function drag(press: PointerEvent, index: number, part: KeyPart, from: Spot) {
    let latest: KeyView | null = null;
    selectKey(index);
    followDrag(press, {
      move(pointer, across_px) {
        const time_s = from.time_s + (across_px / scale.px_per_s) * source.speed;
        const to = { time_s, value: from.value - (pointer.clientY - press.clientY) / px_per_unit };
        latest = withPartAt(saved, index, part, part === "key" ? onGrid(to) : to, channel);
        setDragged(latest);
      },
      end(outcome) {
        if (latest && outcome === "dragged") changeKey(index, latest);
        setDragged(null);
      },
    });
  }

  function pressKey(event: KeyboardEvent, index: number, part: KeyPart, from: Spot) {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    const strides = event.shiftKey ? 10 : 1;
    const time_s = from.time_s + (arrow[0] * strides) / rate_hz;
    const value = from.value + arrow[1] * (isStepped ? 1 : (strides * (high - low)) / 100);
    changeKey(index, withPartAt(saved, index, part, { time_s, value }, channel));
  }

  function add({ clientX, clientY, currentTarget }: MouseEvent) {
    const { left, top } = currentTarget.getBoundingClientRect();
    const { time_s, value } = onGrid({
      time_s: Math.max(timeAt(scale, clientX - left) - placement.origin_s, 0) * source.speed,
      value: clamp(high - (clientY - top - PADDING_PX) / px_per_unit, low, high),
    });
    addKey(time_s, +value.toFixed(5));
  }

  function handlesOf(key: KeyView, index: number): KeyPart[] {
    if (index !== selected || isStepped) return [];
    const before: KeyPart[] = keys[index - 1]?.hold === false ? ["before"] : [];
    return key.hold || !keys[index + 1] ? before : [...before, "after"];
  }

  const visible = [...keys.entries()].filter(
    ([index, key]) => index === selected || isVisible(scale, onTimeline_s(key.time_s)),
  );
  const isCrowded = visible.length > MOST_POINTS;
  const points = (isCrowded ? [] : visible).flatMap(([index, key]) =>
    ["key" as const, ...handlesOf(key, index)].map((part) => ({ index, key, part, spot: spotOf(key, part) })),
  );
  const stalks = points.map(({ key, part, spot }) => (part === "key" ? "" : `M${place(key)}L${place(spot)}`));
  // The last value holds after a clip, but a punch leaves nothing behind.
  const heldTo_px = Math.min(source.punch ? xOf(scale, placement.end_s) : Infinity, scale.width_px);

  return (
    <div ref={area} className="key-graph">
      <div className="extent" style={spanOnScreen(scale, placement.start_s, placement.end_s)} />
      {[high, (low + high) / 2, low].map((value) => (
        <small key={value} className="level" style={{ top: yOf(value) }}>
          {+value.toFixed(2)}
        </small>
      ))}
      <svg role="img" aria-label="Curve of the keys" onDoubleClick={add}>
        <path className="curve" d={keysPath(keys, isStepped, place, heldTo_px)} />
        <path className="stalks" d={stalks.join("")} />
      </svg>
      {isCrowded && <p className="empty">Zoom in to reach the keys.</p>}
      {points.map(({ index, part, spot }) => (
        <button
          key={`${index} ${part}`}
          type="button"
          className="key-point"
          data-part={part}
          style={{
            left: place(spot)[0],
            top: yOf(clamp(spot.value, low - 10 / px_per_unit, high + 10 / px_per_unit)),
          }}
          aria-label={
            part === "key"
              ? `Key ${index + 1}, ${formatClock(onTimeline_s(spot.time_s), 2)}`
              : `Handle ${part}`
          }
          aria-pressed={part === "key" ? index === selected : undefined}
          onFocus={() => selectKey(index)}
          onPointerDown={(press) => drag(press, index, part, spot)}
          onKeyDown={(event) => pressKey(event, index, part, spot)}
        />
      ))}
    </div>
  );
}
