import { DeviceList } from "../cast/DeviceList";
import type { Status } from "../protocol";
import { useServer } from "../server/state";
import { Popover } from "../ui/Popover";

function healthFacts(status: Status): [string, string][] {
  return [
    ["Engine", status.running ? `Ticking at ${status.rate_hz} Hz` : "Not ticking"],
    ["Missed ticks", String(status.missed)],
    ["Lateness, 99 ticks in 100", `under ${(Math.ceil(status.late_p99_us / 100) / 10).toFixed(1)} ms`],
    ["Realtime priority", status.realtime ? "Yes" : "No"],
  ];
}

function problemOf(status: Status): string {
  if (!status.running) return "The engine is not ticking";
  if (status.late_p99_us > 1e6 / status.rate_hz) return "Ticks are late";
  return status.devices.every((device) => device.ok) ? "" : "A device has a problem";
}

export function Health() {
  const status = useServer((server) => server.status);
  const isConnected = useServer((server) => server.connection === "open");
  if (!status) return null;
  const problem = isConnected ? problemOf(status) : "Not connected";
  const summary = problem || "All is well";
  const facts = healthFacts(status);
  return (
    <Popover
      className="button plain"
      aria-label={`Health: ${summary}`}
      title={[summary, ...facts.map((fact) => fact.join(": "))].join("\n")}
      face={
        <>
          {status.rate_hz} Hz
          <span className="dot" data-state={problem ? "warning" : "well"} />
        </>
      }
    >
      <div className="health">
        <h2>{summary}</h2>
        <dl>
          {facts.map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
        <DeviceList />
      </div>
    </Popover>
  );
}
