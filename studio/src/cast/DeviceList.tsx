import type { DeviceView } from "../protocol";
import { useServer } from "../server/state";
import { counted } from "../ui/words";
import { inputKindOf } from "../widgets/useInputSwitch";
import { reportsAtSwitch } from "./InputSwitches";

const isListed = ({ name }: DeviceView) => !reportsAtSwitch(inputKindOf(name));

export function DeviceList() {
  const devices = (useServer((server) => server.status?.devices) ?? []).filter(isListed);
  return (
    <div className="devices">
      <h3 className="caption">Devices</h3>
      <ul>
        {devices.map(({ name, summary, ok, dropped }) => (
          <li key={name} title={`${name}\n${summary}`}>
            <span
              className="dot"
              data-state={ok ? "well" : "warning"}
              role="img"
              aria-label={ok ? "Working" : "Not working"}
            />
            <small>
              {summary || name}
              {dropped > 0 && ` · ${counted(dropped, "message")} dropped`}
            </small>
          </li>
        ))}
      </ul>
      {devices.length === 0 && <small>Plug in a gamepad, and it appears here.</small>}
    </div>
  );
}
