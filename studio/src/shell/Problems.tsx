import { TriangleAlert } from "lucide-react";
import { counted } from "../ui/numbers";

export function Problems({ problems }: { problems: string[] }) {
  if (problems.length === 0) return null;
  return (
    <details className="problems" open>
      <summary>
        <TriangleAlert />
        {counted(problems.length, "problem")} in this show
      </summary>
      <ul>
        {[...new Set(problems)].map((problem) => (
          <li key={problem}>{problem}</li>
        ))}
      </ul>
    </details>
  );
}
