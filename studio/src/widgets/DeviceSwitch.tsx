import { SlidersHorizontal } from "lucide-react";
import type { ReactNode, Ref } from "react";
import { ErrorText } from "../ui/ErrorText";
import { Popover } from "../ui/Popover";

type Props = {
  label: string;
  isOn: boolean;
  note?: string;
  problem: string;
  onChange: (isOn: boolean) => void;
  ref?: Ref<HTMLDivElement>;
  /** Its settings, which a button beside it opens. */
  children?: ReactNode;
};

export function DeviceSwitch({ label, isOn, note, problem, onChange, ref, children }: Props) {
  return (
    <>
      <div className="device-switch" ref={ref}>
        <label className="device-item">
          <input type="checkbox" checked={isOn} onChange={({ target }) => onChange(target.checked)} />
          {label}
        </label>
        {children && (
          <Popover
            className="icon-button"
            aria-label={`${label} settings`}
            title={`${label} settings`}
            face={<SlidersHorizontal />}
          >
            {children}
          </Popover>
        )}
      </div>
      {note && !problem && <small className="device-note">{note}</small>}
      <ErrorText text={problem} />
    </>
  );
}
