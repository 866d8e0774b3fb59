import { type RefObject, useLayoutEffect, useState } from "react";

export function useSize(element: RefObject<Element | null>) {
  const [size, setSize] = useState({ width_px: 0, height_px: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => {
      if (entry) setSize({ width_px: entry.contentRect.width, height_px: entry.contentRect.height });
    });
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return size;
}
