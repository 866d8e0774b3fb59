import { type CSSProperties, useEffect, useState } from "react";
import { send } from "../server/connection";
import { useFrames } from "../server/frames";
import { Stage } from "../stage/Stage";
import type { PanelProps } from "../state/panelProps";
import { useShot } from "../state/shots";

const LOOK_EVERY_MS = 1500;
const MIN_SHIFT = 0.08; // Of the stage's width. Less is only the puppet's gestures.

const wantOutlines = (on: boolean) => send({ type: "arranging", on, selected: "" });

/** Where a puppet is across the stage, from 0 to 1. Outlines are costly, so it polls slowly. */
function usePuppetX(name: string | undefined): number | undefined {
  const [seen, setSeen] = useState<{ name: string; across: number }>();
  useEffect(() => {
    if (!name) return;
    wantOutlines(true);
    const timer = setInterval(wantOutlines, LOOK_EVERY_MS, true);
    return () => {
      clearInterval(timer);
      wantOutlines(false);
    };
  }, [name]);
  useFrames(({ outlines, box: [, , width] }) => {
    if (!outlines || !name) return;
    wantOutlines(false);
    const across = (outlines.puppets.find(({ puppet }) => puppet === name)?.focus_x ?? width / 2) / width;
    if (seen?.name !== name || Math.abs(across - seen.across) > MIN_SHIFT) setSeen({ name, across });
  });
  return seen?.across;
}

/** The stage, cropped to where the selected puppet is. */
export function CloseUp({ view, puppet }: PanelProps) {
  const { places, backdrop } = useShot(view).shot;
  const cast = places[puppet?.name ?? ""] ? Object.keys(places).length : 1;
  const across = usePuppetX(cast > 1 ? puppet?.name : undefined);
  const style = { background: backdrop, "--cast": cast, "--focus": (cast > 1 && across) || 0.5 };
  return (
    <div className="close-up" style={style as CSSProperties}>
      <Stage view={view} />
    </div>
  );
}
