import { Gamepad2 } from "lucide-react";
import type { SignalNamers } from "../../../ui/inputNames";

const GAMEPAD_NAMES = new Map(
  Object.entries({
    leftx: "L ↔",
    lefty: "L ↕",
    rightx: "R ↔",
    righty: "R ↕",
    lefttrigger: "LT",
    righttrigger: "RT",
    leftshoulder: "LB",
    rightshoulder: "RB",
    leftstick: "L3",
    rightstick: "R3",
    dpleft: "←",
    dpright: "→",
    dpup: "↑",
    dpdown: "↓",
  }),
);

export const icons = { gamepad: Gamepad2 };

export default {
  gamepad: (signal, number) =>
    `${number && `${number}·`}${GAMEPAD_NAMES.get(signal) ?? signal.toUpperCase()}`,
  joystick: (signal, number) => `Joy${number} ${signal.replace(/\d+/, " $& ").trim()}`,
} satisfies SignalNamers;
