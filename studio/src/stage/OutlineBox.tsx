import { type PointerEvent as ReactPointerEvent, useRef } from "react";
import type { Outlines } from "../protocol";
import { type Frame, useFrames } from "../server/frames";
import { followDrag } from "../ui/drag";

type Box = Frame["box"];

/** `put` moves `origin`, the point that it grows about, from where it was when it was grabbed. */
type Grip = { origin: [number, number]; put: (right_px: number, down_px: number, growth: number) => void };

type Props = {
  name: string;
  isSelected: boolean;
  find: (outlines: Outlines) => Box | undefined;
  onSelect: () => void;
  grab: () => Grip | null;
};

const CORNERS = ["top left", "top right", "bottom left", "bottom right"];
const LEAST_GROWTH = 0.05;
const SELECTED_HEAD_START = 0.7;

/** Follows a drag in the picture's pixels. */
export function followOnStage(
  press: ReactPointerEvent,
  height_px: number,
  move: (right_px: number, down_px: number, pointer: PointerEvent) => void,
): void {
  const frame = press.currentTarget.closest(".stage-frame");
  if (press.button !== 0 || !frame) return;
  const scale = height_px / frame.getBoundingClientRect().height;
  followDrag(press, {
    move: (pointer, across_px) => move(across_px * scale, (pointer.clientY - press.clientY) * scale, pointer),
  });
}

/** A draggable box round a puppet or a title. It is cut to the frame, so its corners stay within reach. */
export function OutlineBox({ name, isSelected, find, onSelect, grab }: Props) {
  const element = useRef<HTMLDivElement>(null);
  const shown = useRef<{ box: Box; height_px: number }>({ box: [0, 0, 0, 0], height_px: 1 });

  useFrames(({ outlines, box: [, , width, height] }) => {
    if (!element.current) return;
    const whole = (outlines && find(outlines)) ?? [0, 0, 0, 0];
    const [left, top] = [Math.max(whole[0], 0), Math.max(whole[1], 0)];
    const [right, bottom] = [Math.min(whole[2], width), Math.min(whole[3], height)];
    const [wide, high] = [(right - left) / width, (bottom - top) / height];
    shown.current = { box: [left, top, right, bottom], height_px: height };
    element.current.hidden = wide <= 0 || high <= 0;
    Object.assign(element.current.style, {
      left: `${(100 * left) / width}%`,
      top: `${(100 * top) / height}%`,
      width: `${100 * wide}%`,
      height: `${100 * high}%`,
      // A smaller one lies over a larger one, so that each can be reached.
      zIndex: Math.round(1000 * (1 - wide * high * (isSelected ? SELECTED_HEAD_START : 1))),
    });
  });

  function move(press: ReactPointerEvent) {
    const grip = grab();
    onSelect();
    followOnStage(press, shown.current.height_px, (right_px, down_px, { shiftKey }) => {
      const isLevel = Math.abs(right_px) > Math.abs(down_px);
      grip?.put(shiftKey && !isLevel ? 0 : right_px, shiftKey && isLevel ? 0 : down_px, 1);
    });
  }

  /** Scales by a corner. The opposite corner stays where it is. */
  function resize(press: ReactPointerEvent, corner: string) {
    const [grip, [left, top, right, bottom]] = [grab(), shown.current.box];
    const [fixedX, wide] = corner.endsWith("left") ? [right, left - right] : [left, right - left];
    const [fixedY, high] = corner.startsWith("top") ? [bottom, top - bottom] : [top, bottom - top];
    followOnStage(press, shown.current.height_px, (right_px, down_px) => {
      const more = Math.max((right_px * wide + down_px * high) / (wide ** 2 + high ** 2), LEAST_GROWTH - 1);
      grip?.put((grip.origin[0] - fixedX) * more, (grip.origin[1] - fixedY) * more, 1 + more);
    });
  }

  return (
    <div ref={element} className="outline" data-selected={isSelected}>
      <button
        type="button"
        aria-label={`Move ${name}`}
        title="Drag to move. Shift keeps it level or upright"
        onFocus={onSelect}
        onPointerDown={move}
      />
      {isSelected &&
        CORNERS.map((corner) => (
          <span
            key={corner}
            className="corner"
            data-corner={corner}
            title="Drag to scale"
            onPointerDown={(press) => resize(press, corner)}
          />
        ))}
    </div>
  );
}
