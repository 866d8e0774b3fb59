import { X } from "lucide-react";
import {
  type CSSProperties,
  type KeyboardEvent,
  type PointerEvent,
  type ReactNode,
  type RefObject,
  useState,
} from "react";
import { ARROWS } from "../../keys/arrows";
import { newGesture } from "../../server/edits";
import { decimalsFor, levelIn, type Point, type Span, valueIn } from "../../state/rig/curves";
import { followDrag } from "../../ui/drag";
import { IconButton } from "../../ui/IconButton";
import { clamp } from "../../ui/numbers";
import { NumberInput } from "../../widgets/fields";

const ARROW_PART = 0.05;

export type Axis = { name: string; span: Span };
type Handle = { label: string; at: Point };

type Props = {
  label: string;
  across: Axis;
  /** Without it, the handles lie along a line. */
  up: Axis | undefined;
  handles: Handle[];
  showsLabels?: boolean;
  /** The surface, on which the owner paints what is live. */
  surface: RefObject<HTMLDivElement | null>;
  onMove: (index: number, to: Point, gesture?: string) => void;
  onRemove: ((index: number) => void) | undefined;
  /** Returns the new handle's index. */
  onAdd?: (at: Point, gesture: string) => number;
  actions: ReactNode;
  children?: ReactNode;
};

export function paintLevel(surface: HTMLElement | null, property: string, span: Span, value: number): void {
  surface?.style.setProperty(property, clamp(levelIn(span, value), 0, 1).toFixed(3));
}

/** Handles to drag, type or step with the arrows, over one axis or two. */
export function Plot({ label, across, up, handles, showsLabels, surface, actions, children, ...on }: Props) {
  const [chosenIndex, choose] = useState(Infinity);
  const chosen = Math.min(chosenIndex, handles.length - 1);
  const levels = ([x, y]: Point): Point => [levelIn(across.span, x), up ? levelIn(up.span, y) : 0.5];
  const pointAt = ([x, y]: Point): Point => [valueIn(across.span, x), up ? valueIn(up.span, y) : 0];

  function pointUnder({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    const { left, bottom, width, height } = surface.current?.getBoundingClientRect() ?? new DOMRect();
    return pointAt([(clientX - left) / width, (bottom - clientY) / height]);
  }

  function press(event: PointerEvent, pressed?: number) {
    if (event.button !== 0) return;
    event.stopPropagation();
    const gesture = newGesture();
    const index = pressed ?? on.onAdd?.(pointUnder(event), gesture);
    if (index === undefined) return;
    choose(index);
    followDrag(event, { move: (pointer) => on.onMove(index, pointUnder(pointer), gesture) });
  }

  function pressKey(event: KeyboardEvent, index: number, at: Point) {
    const [arrow, [x, y]] = [ARROWS[event.key], levels(at)];
    const part = event.shiftKey ? ARROW_PART / 5 : ARROW_PART;
    if (arrow) on.onMove(index, pointAt([x + arrow[0] * part, y + arrow[1] * part]));
    else if (event.key === "Delete" || event.key === "Backspace") on.onRemove?.(index);
    else return;
    event.preventDefault();
  }

  const handle = handles[chosen];
  return (
    <fieldset className="plot" aria-label={label} data-axes={up ? 2 : 1}>
      {up && <AxisLabels axis={up} className="plot-up" />}
      <div ref={surface} className="plot-surface" data-adds={Boolean(on.onAdd)} onPointerDown={press}>
        {children}
        {handles.map(({ label, at }, index) => (
          <button
            key={index}
            type="button"
            className="plot-handle"
            style={{ "--x": levels(at)[0], "--y": levels(at)[1] } as CSSProperties}
            aria-label={label}
            aria-current={index === chosen}
            title="Drag, or use the arrows. Double-click or Delete removes it."
            onPointerDown={(event) => press(event, index)}
            onFocus={() => choose(index)}
            onKeyDown={(event) => pressKey(event, index, at)}
            onDoubleClick={() => on.onRemove?.(index)}
          >
            {showsLabels && <span className="one-line">{label}</span>}
          </button>
        ))}
      </div>
      <AxisLabels axis={across} className="plot-across" />
      <div className="plot-tools">
        {handle &&
          [across, up].map(
            (axis, side) =>
              axis && (
                <NumberInput
                  key={side ? "y" : "x"}
                  label={`${handle.label} ${side ? "y" : "x"}`}
                  unit={side ? "y" : "x"}
                  value={handle.at[side] ?? 0}
                  rest={0}
                  decimals={decimalsFor(axis.span)}
                  onChange={(value, gesture) =>
                    on.onMove(chosen, side ? [handle.at[0], value] : [value, handle.at[1]], gesture)
                  }
                />
              ),
          )}
        <IconButton
          icon={X}
          label={`Remove ${handle?.label}`}
          disabled={!on.onRemove}
          onClick={() => on.onRemove?.(chosen)}
        />
        {actions}
      </div>
    </fieldset>
  );
}

function AxisLabels({ axis: { name, span }, className }: { axis: Axis; className: string }) {
  const [low, high] = span.map((end) => Number(end.toFixed(decimalsFor(span))));
  return (
    <div className={className}>
      <span>{low}</span>
      <span className="one-line">{name}</span>
      <span>{high}</span>
    </div>
  );
}
