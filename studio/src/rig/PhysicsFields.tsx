import type { ChannelView, Physics } from "../protocol";
import { useDraft } from "../server/useDraft";
import { channelScale, shownUnit } from "../state/channelScale";
import { NO_PHYSICS } from "../state/rig/rigEdits";
import type { Rig } from "../state/rig/rigState";
import { NumberRow } from "../widgets/fields";

export function PhysicsFields({ rig, name, channel }: { rig: Rig; name: string; channel: ChannelView }) {
  const [physics, change] = useDraft(rig.parts.physics[name] ?? NO_PHYSICS, (physics) => ({
    edit: "set_physics",
    puppet: rig.name,
    channel: name,
    physics,
  }));
  const { span, decimals } = channelScale(channel);
  const unit = shownUnit(channel.unit);
  const field = (key: keyof Physics, note: string) => ({
    value: physics[key],
    rest: NO_PHYSICS[key],
    minimum: 0,
    note: physics[key] === 0 ? "off" : note,
    onChange: (value: number, gesture?: string) => change({ [key]: value }, gesture),
  });
  return (
    <div className="fields">
      <NumberRow
        label="Smoothing"
        unit="s"
        maximum={60}
        decimals={3}
        step={0.002}
        {...field("smooth_s", "")}
      />
      <NumberRow
        label="Spring"
        unit="Hz"
        maximum={100}
        decimals={1}
        {...field("spring_hz", "lower is heavier")}
      />
      <NumberRow label="Damping" maximum={10} {...field("damping", "below 1 overshoots")} minimum={0.01} />
      <NumberRow
        label="Speed"
        unit={`${unit}/s`}
        decimals={decimals}
        step={span / 20}
        {...field("max_speed", "at most")}
      />
      <NumberRow
        label="Acceleration"
        unit={`${unit}/s²`}
        decimals={decimals}
        step={span / 4}
        {...field("max_acceleration", "at most")}
      />
    </div>
  );
}
