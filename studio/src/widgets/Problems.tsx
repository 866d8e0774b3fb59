import { TriangleAlert } from "lucide-react";
import { useEffect, useRef } from "react";
import { forgetProblem } from "../ui/noticeStore";
import { counted } from "../ui/words";

export function Problems({ problems }: { problems: string[] }) {
  const before = useRef(problems);
  useEffect(() => {
    before.current.filter((problem) => !problems.includes(problem)).forEach(forgetProblem);
    before.current = problems;
  }, [problems]);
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
