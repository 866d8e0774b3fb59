import { useRef, useState } from "react";
import { EVERY_NETWORK, ListenFields, LOOPBACK, reachOf } from "../../../tracking/ListenFields";
import { ErrorText } from "../../../ui/ErrorText";
import { counted } from "../../../ui/words";
import { DeviceSwitch } from "../../../widgets/DeviceSwitch";
import { useInputSwitch } from "../../../widgets/useInputSwitch";

const VMC = ["vmc"];
const USUAL_PORT = "39539";

/** The switch only opens the setup, which says who will be listened to before anything is. */
export default function VmcSwitch() {
  const { device, spec, isOn, problem, turnOn, turnOff } = useInputSwitch(VMC);
  const [{ host, port }, setPlace] = useState({ host: LOOPBACK, port: USUAL_PORT });
  const row = useRef<HTMLDivElement>(null);
  const openSetup = () => row.current?.querySelector<HTMLElement>("[popover]")?.showPopover();
  return (
    <DeviceSwitch
      ref={row}
      label="VMC performer"
      isOn={isOn}
      note={isOn ? (device?.summary ?? "Starting…") + reachOf(spec) : ""}
      problem={problem}
      onChange={(isOn) => (isOn ? openSetup() : turnOff())}
    >
      <div className="tracker">
        <h2>VMC performer</h2>
        <ErrorText text={problem} />
        <p>A program that sends VMC to this port moves the armed humanoids and faces.</p>
        {device && device.dropped > 0 && <small>{counted(device.dropped, "message")} dropped</small>}
        {!isOn && (
          <form
            onSubmit={(event) => {
              event.preventDefault();
              turnOn(`vmc:${host}:${port}`);
            }}
          >
            <ListenFields host={host} port={port} onChange={setPlace} />
            {host === EVERY_NETWORK && (
              <p className="caution">While this is on, anyone on your network can move the armed puppets.</p>
            )}
            <button type="submit" className="button primary" data-focused-first>
              Turn on
            </button>
          </form>
        )}
      </div>
    </DeviceSwitch>
  );
}
