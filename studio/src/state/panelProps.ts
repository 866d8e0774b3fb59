import type { PuppetView, ShowView } from "../protocol";

export type PanelProps = { view: ShowView; puppet: PuppetView | undefined };
