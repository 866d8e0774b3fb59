import { create } from "zustand";
import type { BoardKindView, BoardLinkView, PortKindView, PortView, ShowView } from "../protocol";

export type Port = PortView["port"];

/** A link to a board, with the facts of its kind. */
export type ShownBoard = BoardLinkView & {
  to: string;
  board: BoardKindView;
  portKinds: Record<string, PortKindView>;
};
export type ShownPort<Settings = Port> = Omit<PortView, "port"> & { port: Settings; owner: ShownBoard };

const useChoice = create<{ to: string; number: number | null }>(() => ({ to: "", number: null }));

export const chooseLink = (to: string) => useChoice.setState({ to, number: null });
export const choosePort = (to: string, number: number | null) => useChoice.setState({ to, number });

export function boardsOf({ links, device_kinds }: ShowView): ShownBoard[] {
  return Object.entries(links.boards).flatMap(([to, link]) => {
    const board = device_kinds.boards[link.kind];
    return board ? [{ ...link, to, board, portKinds: device_kinds.ports }] : [];
  });
}

/** A board's ports, in order of their numbers. */
export const portsOf = (owner: ShownBoard): ShownPort[] =>
  owner.ports.map((port) => ({ ...port, owner })).sort((a, b) => a.port.number - b.port.number);

export function useChosen(view: ShowView): { owner: ShownBoard | undefined; chosen: ShownPort | undefined } {
  const { to, number } = useChoice();
  const boards = boardsOf(view);
  const owner = boards.find((board) => board.to === to) ?? boards[0];
  const ports = owner?.to === to ? portsOf(owner) : [];
  return { owner, chosen: ports.find(({ port }) => port.number === number) };
}
