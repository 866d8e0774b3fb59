import { useEffect, useEffectEvent, useRef } from "react";
import { portIn, reportOf } from "../../../server/machines";
import type { ShownPort } from "../../../state/wireState";
import { setText } from "../../../ui/setText";

const SAMPLE_EVERY_MS = 100;
const SAMPLES = 60;
const LINES = ["sent", "measured"] as const;

/** The last six seconds of where a servo was asked to be, and where it was. */
export function FollowingPlot({ own: { owner, port, config } }: { own: ShownPort }) {
  const plot = useRef<SVGSVGElement>(null);
  const gap = useRef<HTMLOutputElement>(null);
  const history = useRef<ReturnType<typeof portIn>[]>([]);

  const sample = useEffectEvent(() => {
    const now = portIn(reportOf(owner.to), port.number);
    const samples = [...history.current.slice(-SAMPLES), now];
    history.current = samples;
    const positions = samples.flatMap((each) => LINES.flatMap((line) => each?.[line] ?? []));
    const [low, high] = [Math.min(config.low, ...positions), Math.max(config.high, ...positions)];
    for (const line of LINES) {
      const steps = samples.map((each, index) => {
        const position = each?.[line];
        if (typeof position !== "number") return "";
        const verb = typeof samples[index - 1]?.[line] === "number" ? "L" : "M";
        return `${verb}${SAMPLES + 1 - samples.length + index} ${((high - position) / (high - low)).toFixed(3)}`;
      });
      plot.current?.querySelector(`.${line}`)?.setAttribute("d", steps.join(""));
    }
    const isKnown = typeof now?.sent === "number" && typeof now.measured === "number";
    const off = isKnown ? Math.abs((now.sent ?? 0) - (now.measured ?? 0)).toFixed(0) : "–";
    setText(gap.current, `${off} ${owner.board.scale.unit} apart`);
  });
  useEffect(() => {
    const timer = setInterval(() => sample(), SAMPLE_EVERY_MS);
    return () => clearInterval(timer);
  }, []);

  return (
    <figure className="following">
      <svg
        ref={plot}
        viewBox={`0 -0.08 ${SAMPLES} 1.16`}
        preserveAspectRatio="none"
        role="img"
        aria-label="Asked and measured position"
      >
        {LINES.map((line) => (
          <path key={line} className={line} />
        ))}
      </svg>
      <figcaption>
        <span className="sent">Asked</span>
        <span className="measured">Measured</span>
        <output ref={gap} aria-live="off" aria-label="Gap" />
      </figcaption>
    </figure>
  );
}
