import { useEffect, useState } from "react";
import { http, messageOf } from "../server/http";
import { useServer } from "../server/state";

const PREFIX = "input ";

/** The kind of input in a device's name, or "" if the device is no input. */
export const inputKindOf = (name: string) =>
  (name.startsWith(PREFIX) && name.slice(PREFIX.length).split(":")[0]) || "";

/** State for a switch of an input of these kinds. `isOn` changes at once, before its process has started. */
export function useInputSwitch(kinds: string[]) {
  const devices = useServer((server) => server.status?.devices);
  const device = devices?.find(({ name }) => kinds.includes(inputKindOf(name)));
  const [asked, setAsked] = useState<{ spec: string; on: boolean } | null>(null);
  const [refusal, setRefusal] = useState("");
  useEffect(() => {
    if (asked?.on === Boolean(device)) setAsked(null);
  }, [asked, device]);
  const spec = device?.name.slice(PREFIX.length) ?? asked?.spec ?? "";

  function turn(spec: string, on: boolean) {
    setAsked({ spec, on });
    setRefusal("");
    http.command({ type: "set_input", spec, on }).catch((error) => {
      setAsked(null);
      setRefusal(messageOf(error));
    });
  }

  return {
    device,
    spec,
    isOn: asked?.on ?? Boolean(device),
    refusal,
    problem: refusal || (device?.ok === false ? device.summary : ""),
    turnOn: (wanted: string) => turn(wanted, true),
    turnOff: () => turn(spec, false),
  };
}
