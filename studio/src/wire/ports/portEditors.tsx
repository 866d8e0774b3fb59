import { CircleDot, type LucideIcon } from "lucide-react";
import type { ComponentType } from "react";
import type { Change } from "../../server/useDraft";
import type { Port, ShownPort } from "../../state/wireState";
import { Form } from "../../widgets/Form";
import { LevelTrial, OnOffTrial } from "./PortTrials";
import { PositionBar } from "./PositionBar";
import { outputOf, settingOf } from "./ports";

/** `port` is `own.port` with the changes that the server has yet to confirm. */
export type PortProps<Settings> = { own: ShownPort<Settings>; port: Settings; change: Change<Settings> };

/** The default export of kinds/ports/KIND/index.tsx. A kind with no such file gets a form of its settings. */
export type PortEditor<Settings = Port> = {
  Icon: LucideIcon;
  /** The last eight cells of its row. */
  Cells: ComponentType<PortProps<Settings>>;
  /** In the inspector, while it is chosen. */
  Panel: ComponentType<PortProps<Settings>>;
};

const EDITORS = import.meta.glob<PortEditor>("../../kinds/ports/*/index.tsx", {
  import: "default",
  eager: true,
});

function FormPanel({ own, port }: PortProps<Port>) {
  const Trial = { level: LevelTrial, on_off: OnOffTrial }[outputOf(own) ?? ""];
  return (
    <>
      {Trial ? <Trial own={own} /> : <PositionBar own={own} isWhole />}
      <Form fields={own.form} editFor={(name, value) => settingOf(own, { ...port, [name]: value })} />
    </>
  );
}

const FORM_EDITOR: PortEditor = { Icon: CircleDot, Cells: () => <td colSpan={8} />, Panel: FormPanel };

export const portEditor = (kind: string) => EDITORS[`../../kinds/ports/${kind}/index.tsx`] ?? FORM_EDITOR;
