import { create } from "zustand";
import type { PickedPuppet, Shortfalls, ShowView, Status } from "../protocol";

/** What the server last said. It stays while the connection is lost, so STOP keeps its address. */
export type ServerState = {
  connection: "opening" | "open" | "lost";
  view: ShowView | null;
  status: Status | null;
  shortfalls: Shortfalls | null;
  picked: PickedPuppet | null;
};

export const useServer = create<ServerState>(() => ({
  connection: "opening",
  view: null,
  status: null,
  shortfalls: null,
  picked: null,
}));

export const useTransportMode = () => useServer((server) => server.status?.transport.mode ?? "paused");
