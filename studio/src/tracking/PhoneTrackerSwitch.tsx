import { useRef } from "react";
import { ErrorText } from "../ui/ErrorText";
import { Segments } from "../ui/Segments";
import { counted } from "../ui/words";
import { DeviceSwitch } from "../widgets/DeviceSwitch";
import { useInputSwitch } from "../widgets/useInputSwitch";
import { reachOf } from "./ListenFields";
import { PHONE_APPS } from "./phoneApps";
import { usePhoneSetup } from "./phoneSetup";
import { useSight } from "./sight";
import { TrackerSettings } from "./TrackerSettings";

/** The switch only opens the setup, which says who will be listened to before anything is. */
export function PhoneTrackerSwitch() {
  const { device, spec, isOn, problem, turnOn, turnOff } = useInputSwitch(Object.keys(PHONE_APPS));
  const row = useRef<HTMLDivElement>(null);
  const sight = useSight(spec, isOn && !problem);
  const [kind = "", host = "", port = ""] = spec.split(":");
  const Running = PHONE_APPS[kind]?.Running;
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
        {isOn && Running && <Running host={host} port={port} />}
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

function PhoneSetup({ onTurnOn }: { onTurnOn: (spec: string) => void }) {
  const titles = Object.fromEntries(Object.entries(PHONE_APPS).map(([kind, { title }]) => [kind, title]));
  const kind = usePhoneSetup(({ app }) => (app in PHONE_APPS ? app : (Object.keys(titles)[0] ?? "")));
  const app = PHONE_APPS[kind];
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        onTurnOn(`${kind}:${app?.target()}`);
      }}
    >
      <Segments
        label="App"
        options={titles}
        value={kind}
        onChange={(app) => usePhoneSetup.setState({ app })}
      />
      {app && <app.Setup />}
      <button type="submit" className="button primary" data-focused-first>
        Turn on
      </button>
    </form>
  );
}
