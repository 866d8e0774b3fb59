import { create } from "zustand";
import type { PuppetView, ShowView } from "../protocol";
import { send } from "../server/connection";
import { useServer } from "../server/state";

const useLastClicked = create<{ name: string }>(() => ({ name: "" }));

/** Only an armed puppet answers to the inspector, so the selected one is always among those. */
const selectedAmong = (armed: string[] = [], lastClicked: string) =>
  armed.includes(lastClicked) ? lastClicked : armed[0];

export function selectedPuppetName(): string | undefined {
  return selectedAmong(useServer.getState().status?.armed, useLastClicked.getState().name);
}

export function useSelectedPuppet(view: ShowView): PuppetView | undefined {
  const lastClicked = useLastClicked((clicked) => clicked.name);
  const name = useServer((server) => selectedAmong(server.status?.armed, lastClicked));
  return view.puppets.find((puppet) => puppet.name === name);
}

/** Selecting arms. With `keepsOthers`, it arms or disarms this puppet alone. */
export function selectPuppet(name: string, keepsOthers: boolean): void {
  const armed = keepsOthers ? (useServer.getState().status?.armed ?? []) : [];
  const puppets = armed.includes(name) ? armed.filter((other) => other !== name) : [...armed, name];
  useLastClicked.setState({ name });
  send({ type: "arm", puppets });
}
