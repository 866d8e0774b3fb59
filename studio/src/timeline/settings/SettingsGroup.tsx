import type { ReactNode } from "react";

type Props = { kind: string; name?: string; actions?: ReactNode; children: ReactNode };

export function SettingsGroup({ kind, name, actions, children }: Props) {
  return (
    <div className="settings-group">
      <header>
        <h3 className="caption">{kind}</h3>
        <span className="one-line">{name}</span>
        {actions}
      </header>
      <div className="fields">{children}</div>
    </div>
  );
}
