import { useRef } from "react";
import { useLiveValue } from "../inspector/useChannel";
import type { ChannelView, Mix } from "../protocol";
import type { Change } from "../server/useDraft";
import { type Point, widened } from "../state/rig/curves";
import { freePlace, spanOf } from "../state/rig/mixes";
import type { Rig } from "../state/rig/rigState";
import { NameChooser, poseGroup } from "../widgets/NameChooser";
import { Plot, paintLevel } from "./curves/Plot";

type Props = { rig: Rig; mix: Mix; x: ChannelView; y: ChannelView | undefined; change: Change<Mix> };

/** Poses along a slider or over a pad. Each is at full strength in its own place. */
export function PosePlaces({ rig, mix: { poses, source, source_y }, x, y, change }: Props) {
  const surface = useRef<HTMLDivElement>(null);
  const across = {
    name: source,
    span: widened(
      spanOf(x),
      poses.map((placed) => placed.x),
    ),
  };
  const up = y && {
    name: source_y,
    span: widened(
      spanOf(y),
      poses.map((placed) => placed.y),
    ),
  };
  useLiveValue(x, (value) => paintLevel(surface.current, "--live-x", across.span, value));
  useLiveValue(y ?? null, (value) => up && paintLevel(surface.current, "--live-y", up.span, value));

  function move(index: number, [x, y]: Point, gesture?: string) {
    const isTaken = poses.some((other, at) => at !== index && other.x === x && other.y === y);
    if (!isTaken) change({ poses: poses.map((old, at) => (at === index ? { ...old, x, y } : old)) }, gesture);
  }

  const add = (pose: string) => change({ poses: [...poses, { pose, ...freePlace(poses, x, y) }] });
  return (
    <Plot
      label="Places"
      across={across}
      up={up}
      surface={surface}
      showsLabels
      handles={poses.map((placed) => ({ label: placed.pose, at: [placed.x, placed.y] }))}
      onMove={move}
      onRemove={
        poses.length > 1 ? (index) => change({ poses: poses.filter((_, at) => at !== index) }) : undefined
      }
      actions={<NameChooser text="Add pose" groups={[poseGroup(rig, add)]} />}
    />
  );
}
