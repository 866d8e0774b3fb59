import { create } from "zustand";
import type { BoardView, Link, Outlet, Port, ShowView } from "../protocol";
import { kindOf } from "./linkKinds";

/** A servo link, with all that the view says of it. */
export type Wired = { to: string; link: Link; board: BoardView; outlets: Outlet[] };
export type WiredPort = { wired: Wired; port: Port; outlet: Outlet };

const useChoice = create<{ to: string; number: number | null }>(() => ({ to: "", number: null }));

export const chooseLink = (to: string) => useChoice.setState({ to, number: null });
export const choosePort = (to: string, number: number | null) => useChoice.setState({ to, number });

export function servoLinks(view: ShowView): Wired[] {
  return Object.entries(view.links).flatMap(([to, link]) => {
    const board = view.boards[kindOf(to)];
    return board ? [{ to, link, board, outlets: view.outlets[to] ?? [] }] : [];
  });
}

/** In order of their numbers. */
export function portsOf(wired: Wired): WiredPort[] {
  const ports = wired.link.ports.flatMap((port, index) => {
    const outlet = wired.outlets[index];
    return outlet ? [{ wired, port, outlet }] : [];
  });
  return ports.sort((a, b) => a.port.number - b.port.number);
}

export function useChosen(view: ShowView): { wired: Wired | undefined; chosen: WiredPort | undefined } {
  const { to, number } = useChoice();
  const links = servoLinks(view);
  const wired = links.find((link) => link.to === to) ?? links[0];
  const ports = wired?.to === to ? portsOf(wired) : [];
  return { wired, chosen: ports.find(({ port }) => port.number === number) };
}
