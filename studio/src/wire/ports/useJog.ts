import { useEffect, useRef } from "react";
import { send } from "../../server/connection";
import { portIn, useReported } from "../../server/machines";
import { useServer } from "../../server/state";
import type { ShownPort } from "../../state/wireState";

/** Takes a port from its channel. Whatever is left jogged is given back when the component goes. */
export function useJog({ owner: { to }, port: { number } }: ShownPort) {
  const hasPower = useServer((server) => server.status?.power ?? false);
  const isReached = useReported(to, (report) => portIn(report, number) !== undefined);
  const isJogged = useReported(to, (report) => portIn(report, number)?.is_jogged ?? false);
  const goal = useRef<number | null>(null);

  useEffect(() => {
    if (!isJogged) goal.current = null;
  }, [isJogged]);
  const hasJogged = useRef(false);
  useEffect(
    () => () => {
      if (hasJogged.current) send({ type: "jog", to, number, value: null });
    },
    [to, number],
  );

  function jog(value: number | null) {
    goal.current = value;
    hasJogged.current = value !== null;
    send({ type: "jog", to, number, value });
  }

  const obstacle = !hasPower ? "Turn Power on to move it." : isReached ? "" : "Waiting for the board…";
  return { jog, goal, isJogged, obstacle };
}
