import type { ComponentType } from "react";
import type { Puppet, PuppetView, ShowView } from "../protocol";

export type BodyProps<Body> = { view: ShowView; puppet: PuppetView; body: Body; moves: Puppet["moves"] };

/** What kinds/bodies/KIND/index.tsx exports as `editor`. Build has the stage and a form for what it leaves out. */
export type BodyEditor<Body> = {
  Centre?: ComponentType<BodyProps<Body>>;
  UnderStage?: ComponentType<BodyProps<Body>>;
  Sections?: ComponentType<BodyProps<Body>>;
  /** Whether a puppet that has just been imported is shown in Build. */
  opensOnImport?: (body: Body) => boolean;
};
