import { useEffect, useState } from "react";
import { http } from "../../../server/http";
import { EVERY_NETWORK, ListenFields } from "../../../tracking/ListenFields";
import type { PhoneApp } from "../../../tracking/phoneApps";
import { usePhoneSetup } from "../../../tracking/phoneSetup";

/** What to type into Live Link Face, for a listener on this host and port. */
function LiveLinkTargets({ host, port }: { host: string; port: string }) {
  const [networkHosts, setNetworkHosts] = useState<string[]>([]);
  useEffect(() => {
    http.remote().then(
      (remote) => setNetworkHosts(remote.network_hosts),
      () => setNetworkHosts([]),
    );
  }, []);
  const hosts = host === EVERY_NETWORK ? networkHosts : [host];
  if (hosts.length === 0) return <p>This computer is on no network that a phone could reach.</p>;
  return (
    <p>
      In the app's ARKit mode, add the target <strong>{hosts.join(" or ")}</strong>, port{" "}
      <strong>{port}</strong>, and turn on its head rotation.
    </p>
  );
}

function Setup() {
  const { host, port } = usePhoneSetup();
  return (
    <>
      <ListenFields host={host} port={port} onChange={(place) => usePhoneSetup.setState(place)} />
      <LiveLinkTargets host={host} port={port} />
      {host === EVERY_NETWORK && (
        <p className="caution">While this is on, anyone on your network can move the armed puppets' faces.</p>
      )}
    </>
  );
}

function target(): string {
  const { host, port } = usePhoneSetup.getState();
  return `${host}:${port}`;
}

export default { title: "Live Link Face", Setup, target, Running: LiveLinkTargets } satisfies PhoneApp;
