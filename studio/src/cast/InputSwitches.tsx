import type { ComponentType } from "react";
import type { ShowView } from "../protocol";
import { PhoneTrackerSwitch } from "../tracking/PhoneTrackerSwitch";
import { PHONE_APPS } from "../tracking/phoneApps";
import { DeviceSwitch } from "../widgets/DeviceSwitch";
import { useInputSwitch } from "../widgets/useInputSwitch";

/** kinds/inputs/KIND/switch.tsx, for a kind that needs more than `PlainSwitch`. */
type SwitchModule = { default: ComponentType; onStudioOpened?: () => void; isListedAsDevice?: boolean };

const MODULES = import.meta.glob<SwitchModule>("../kinds/inputs/*/switch.tsx", { eager: true });
const OWN_SWITCHES = new Map(
  Object.entries(MODULES).map(([path, module]) => [path.split("/")[3] ?? "", module]),
);

export function resumeBrowserInputs(): void {
  for (const module of OWN_SWITCHES.values()) module.onStudioOpened?.();
}

/** Whether an input's state shows beside its switch, and so not in the list of devices. */
export function reportsAtSwitch(kind: string): boolean {
  const own = OWN_SWITCHES.get(kind);
  return own ? !own.isListedAsDevice : kind in PHONE_APPS;
}

export function InputSwitches({ view }: { view: ShowView }) {
  const plain = Object.entries(view.device_kinds.switchable_inputs).filter(
    ([kind]) => !OWN_SWITCHES.has(kind) && !(kind in PHONE_APPS),
  );
  return (
    <>
      {/* Backwards by name, which puts the webcam first. */}
      {[...OWN_SWITCHES].reverse().map(([kind, { default: Switch }]) => (
        <Switch key={kind} />
      ))}
      <PhoneTrackerSwitch />
      {plain.map(([kind, title]) => (
        <PlainSwitch key={kind} kind={kind} title={title} />
      ))}
    </>
  );
}

/** It opens the kind with no target. The list of devices then shows its state. */
function PlainSwitch({ kind, title }: { kind: string; title: string }) {
  const { isOn, refusal, turnOn, turnOff } = useInputSwitch([kind]);
  return (
    <DeviceSwitch
      label={title}
      isOn={isOn}
      problem={refusal}
      onChange={(isOn) => (isOn ? turnOn(kind) : turnOff())}
    />
  );
}
