import { Plus } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { IconButton } from "../../ui/IconButton";

export const ROW_PX = 24;

type LaneProps = {
  name: string;
  count: number;
  rows: number;
  add?: string;
  onAdd?: () => void;
  children: ReactNode;
};

/** It scrolls into view when it gains something. */
export function Lane({ name, count, rows, add, onAdd, children }: LaneProps) {
  const row = useRef<HTMLDivElement>(null);
  const counted = useRef(0);
  useEffect(() => {
    if (count > counted.current) row.current?.scrollIntoView({ block: "nearest" });
    counted.current = count;
  }, [count]);
  return (
    <div ref={row} className="timeline-row stage-lane" style={{ height: rows * ROW_PX + 1 }}>
      <header>
        <h3>{name}</h3>
        {add && <IconButton icon={Plus} label={add} onClick={onAdd} />}
      </header>
      <div className="lanes">{children}</div>
    </div>
  );
}
