import { Gamepad2 } from "lucide-react";
import { create } from "zustand";
import { inputName, isGamepad, type KeyboardLayout } from "./inputNames";
import { useHeldKeys } from "./puppetKeys";

type WithKeyboard = Navigator & { keyboard?: { getLayoutMap?: () => Promise<KeyboardLayout> } };

const useLayout = create<{ layout?: KeyboardLayout }>(() => ({}));

// Where the layout is not told, keys keep the names of their positions.
(navigator as WithKeyboard).keyboard?.getLayoutMap?.().then(
  (layout) => useLayout.setState({ layout }),
  () => {},
);

export function Keycaps({ inputs }: { inputs: string[] }) {
  return (
    <span className="keycaps">
      {[...new Set(inputs)].map((input) => (
        <Keycap key={input} input={input} />
      ))}
    </span>
  );
}

function Keycap({ input }: { input: string }) {
  const layout = useLayout((keyboard) => keyboard.layout);
  const isHeld = useHeldKeys((keys) => keys.inputs.includes(input));
  return (
    <kbd className={isGamepad(input) ? "gamepad" : undefined} data-held={isHeld} title={input}>
      {isGamepad(input) && <Gamepad2 />}
      {inputName(input, layout)}
    </kbd>
  );
}
