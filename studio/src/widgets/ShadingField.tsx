import type { SkeletonBody } from "../protocol";
import { Segments } from "../ui/Segments";

type Shading = SkeletonBody["shading"];

const SHADINGS: Record<Shading, string> = { smooth: "Smooth", toon: "Toon" };

export function ShadingField({ value, onChange }: { value: Shading; onChange: (shading: Shading) => void }) {
  return <Segments label="Shading" options={SHADINGS} value={value} onChange={onChange} />;
}
