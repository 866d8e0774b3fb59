import { useEffect, useRef } from "react";
import { sendEvents } from "./connection";
import { useModeller } from "./modellerState";

const DEEPEST_INDENT = 5;

export function JointList() {
  const rows = useModeller(({ catalogue }) => catalogue.joints);
  const picked = useModeller((now) => now.picked);
  const list = useRef<HTMLUListElement>(null);
  useEffect(() => {
    const row = list.current?.querySelector<HTMLElement>("[aria-pressed=true]");
    row?.scrollIntoView({ block: "nearest" });
    if (list.current?.matches(":focus-within")) row?.focus();
  }, [picked?.joint, rows]);
  return (
    <ul ref={list} className="joint-list" aria-label="Joints">
      {rows.map(({ name, indent, kind, is_absent }) => (
        <li key={name}>
          <button
            type="button"
            className="menu-item"
            aria-pressed={name === picked?.joint}
            data-kind={kind}
            data-absent={is_absent}
            data-next={name === picked?.branch}
            title={`${name}: ${kind}${is_absent ? ", absent until a move grows it" : ""}`}
            tabIndex={name === picked?.joint ? 0 : -1}
            style={{ paddingLeft: 6 + 9 * Math.min(indent, DEEPEST_INDENT) }}
            onClick={() => sendEvents({ type: "pick", joint: name })}
          >
            <span className="one-line">{name}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}
