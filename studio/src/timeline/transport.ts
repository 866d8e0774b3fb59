import { send } from "../server/connection";
import { useServer } from "../server/state";
import { clamp } from "../ui/numbers";
import { LATEST_S } from "./timeScale";

const transport = () => useServer.getState().status?.transport;

export const seek = (time_s: number) => send({ type: "seek", position_s: clamp(time_s, 0, LATEST_S) });
export const goToStart = () => seek(0);
export const goToEnd = () => seek(useServer.getState().view?.duration_s ?? 0);
export const togglePlay = () => send({ type: transport()?.mode === "paused" ? "play" : "pause" });
export const toggleLoop = () => send({ type: "set_loop", on: !transport()?.loop });
export const setRange = (range_s: [number, number] | null) => send({ type: "set_range", range_s });

export const isTaking = (mode: string | undefined) => mode === "counting" || mode === "recording";
export const toggleRecord = () => send({ type: isTaking(transport()?.mode) ? "pause" : "record" });
