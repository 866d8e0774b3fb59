import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

type Props = { title: string; isOpenAtFirst: boolean; children: ReactNode };

/** Its children exist only while it is open, so that hidden ones cost nothing each frame. */
export function Disclosure({ title, isOpenAtFirst, children }: Props) {
  const [isOpen, setOpen] = useState(isOpenAtFirst);
  return (
    <div className="disclosure">
      <h3>
        <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <ChevronRight />
          <span className="one-line">{title}</span>
        </button>
      </h3>
      {isOpen && children}
    </div>
  );
}
