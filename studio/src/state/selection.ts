import { create } from "zustand";
import type { PuppetView, ShowView } from "../protocol";
import { send } from "../server/connection";
import { type ServerState, useServer } from "../server/state";
import { useShell } from "./shellState";

const useLastClicked = create<{ name: string }>(() => ({ name: "" }));

/** Selecting does not arm in Rig and Arrange, so one person can edit while another performs. */
const selectingArms = (workspace: string) => workspace !== "Rig" && workspace !== "Arrange";

/** The selected puppet. Where selecting arms, it is always an armed one. */
function selectedName({ view, status }: ServerState, workspace: string, lastClicked: string) {
  const armed = status?.armed ?? [];
  const everyone = view?.puppets.map(({ name }) => name) ?? [];
  const among = selectingArms(workspace) ? armed : [...armed, ...everyone];
  return among.includes(lastClicked) ? lastClicked : among[0];
}

export function selectedPuppetName(): string | undefined {
  return selectedName(useServer.getState(), useShell.getState().workspace, useLastClicked.getState().name);
}

export function useSelectedPuppet(view: ShowView): PuppetView | undefined {
  const lastClicked = useLastClicked((clicked) => clicked.name);
  const workspace = useShell((shell) => shell.workspace);
  const name = useServer((server) => selectedName(server, workspace, lastClicked));
  return view.puppets.find((puppet) => puppet.name === name);
}

export const keepSelected = (name: string) => void useLastClicked.setState({ name });

useServer.subscribe(
  ({ picked }, before) => picked && picked !== before.picked && keepSelected(picked.puppet),
);

export function armAlso(name: string): void {
  send({ type: "arm", puppets: [...new Set([...(useServer.getState().status?.armed ?? []), name])] });
}

/** Selecting arms, except in Rig and Arrange. With `keepsOthers`, it arms or disarms this puppet alone. */
export function selectPuppet(name: string, keepsOthers: boolean): void {
  const armed = keepsOthers ? (useServer.getState().status?.armed ?? []) : [];
  const puppets = armed.includes(name) ? armed.filter((other) => other !== name) : [...armed, name];
  keepSelected(name);
  if (useServer.getState().view?.show.puppets[name]?.guest) return;
  if (keepsOthers || selectingArms(useShell.getState().workspace)) send({ type: "arm", puppets });
}
