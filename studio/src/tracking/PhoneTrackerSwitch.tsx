import { useRef } from "react";
import { ErrorText } from "../ui/ErrorText";
import { counted } from "../ui/words";
import { DeviceSwitch } from "../widgets/DeviceSwitch";
import { PHONE_KINDS, useInputSwitch } from "../widgets/useInputSwitch";
import { reachOf } from "./ListenFields";
import { LiveLinkTargets, PhoneSetup } from "./PhoneSetup";
import { useSight } from "./sight";
import { TrackerSettings } from "./TrackerSettings";

/** The switch only opens the setup, which says who will be listened to before anything is. */
export function PhoneTrackerSwitch() {
  const { device, spec, isOn, problem, turnOn, turnOff } = useInputSwitch(PHONE_KINDS);
  const row = useRef<HTMLDivElement>(null);
  const sight = useSight(spec, isOn && !problem);
  const [kind, host = "", port = ""] = spec.split(":");
  const openSetup = () => row.current?.querySelector<HTMLElement>("[popover]")?.showPopover();
  return (
    <DeviceSwitch
      ref={row}
      label="Phone tracker"
      isOn={isOn}
      note={isOn ? sight + reachOf(spec) : ""}
      problem={problem}
      onChange={(isOn) => (isOn ? openSetup() : turnOff())}
    >
      <div className="tracker">
        <h2>Phone tracker</h2>
        <ErrorText text={problem} />
        {!isOn && <PhoneSetup onTurnOn={turnOn} />}
        {isOn && kind === "livelink" && <LiveLinkTargets host={host} port={port} />}
        {device?.ok && (
          <small>
            {device.summary}
            {device.dropped > 0 && ` · ${counted(device.dropped, "packet")} dropped`}
          </small>
        )}
        {isOn && <TrackerSettings sight={sight} />}
      </div>
    </DeviceSwitch>
  );
}
