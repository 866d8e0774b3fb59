import { create } from "zustand";
import { iconOf, inputName, type KeyboardLayout } from "../ui/inputNames";
import { useHeldKeys } from "./puppetKeys";

type WithKeyboard = Navigator & { keyboard?: { getLayoutMap?: () => Promise<KeyboardLayout> } };

const useLayout = create<{ layout?: KeyboardLayout }>(() => ({}));

// Where the layout is not told, keys keep the names of their positions.
(navigator as WithKeyboard).keyboard?.getLayoutMap?.().then(
  (layout) => useLayout.setState({ layout }),
  () => {},
);

/** The keys come last, so that they line up down a column. */
export function Keycaps({ inputs }: { inputs: string[] }) {
  const distinct = [...new Set(inputs)];
  const icons = [...new Set(distinct.map(iconOf))];
  return (
    <span className="keycaps">
      {icons.map((Icon) => {
        const own = distinct.filter((input) => iconOf(input) === Icon);
        return (
          Icon && (
            <kbd key={own[0]} className="device" title={own.join("\n")}>
              <Icon />
              {own.map((input) => inputName(input)).join(" ")}
            </kbd>
          )
        );
      })}
      {distinct
        .filter((input) => !iconOf(input))
        .map((input) => (
          <Keycap key={input} input={input} />
        ))}
    </span>
  );
}

function Keycap({ input }: { input: string }) {
  const layout = useLayout((keyboard) => keyboard.layout);
  const isHeld = useHeldKeys((keys) => keys.inputs.includes(input));
  return (
    <kbd data-held={isHeld} title={input}>
      <span className="one-line">{inputName(input, layout)}</span>
    </kbd>
  );
}
