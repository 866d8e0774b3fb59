import type { ComponentType } from "react";

/** The default export of kinds/inputs/KIND/phoneApp.tsx. All such kinds share the switch "Phone tracker". */
export type PhoneApp = {
  title: string;
  /** The fields that are shown before it is turned on. */
  Setup: ComponentType;
  /** What follows `KIND:`, from those fields. */
  target: () => string;
  /** What is shown while it is on. */
  Running?: ComponentType<{ host: string; port: string }>;
};

const APPS = import.meta.glob<PhoneApp>("../kinds/inputs/*/phoneApp.tsx", { import: "default", eager: true });

/** By kind, backwards by name, which puts Live Link Face first. */
export const PHONE_APPS: Record<string, PhoneApp> = Object.fromEntries(
  Object.entries(APPS)
    .map(([path, app]) => [path.split("/")[3], app])
    .reverse(),
);
