import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

type Props = ComponentProps<"button"> & { icon: LucideIcon; label: string; keys?: string };

export function IconButton({ icon: Icon, label, keys, className = "", ...button }: Props) {
  return (
    <button
      type="button"
      className={`icon-button ${className}`}
      aria-label={label}
      title={keys ? `${label} (${keys})` : label}
      {...button}
    >
      <Icon />
    </button>
  );
}
