import { ChevronLeft, ChevronRight } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { PuppetView, Step } from "../protocol";
import { sendCapture } from "../server/edits";
import { useServer } from "../server/state";
import { IconButton } from "../ui/IconButton";
import { counted } from "../ui/words";
import { perform } from "./perform";
import { StepEditor } from "./StepEditor";
import { TapTiming } from "./TapTiming";

type Props = { puppet: PuppetView; move: string; steps: Step[]; otherMoves: string[] };

export function Steps({ puppet, move, steps, otherMoves }: Props) {
  const [wanted, setCurrent] = useState(Infinity);
  const current = Math.min(wanted, steps.length - 1);
  const step = steps[current];
  const list = useRef<HTMLOListElement>(null);
  const touched = useServer(
    ({ status }) => status?.touched.filter((name) => name.startsWith(`${puppet.name}.`)).length ?? 0,
  );
  useEffect(
    () => void list.current?.children[current]?.scrollIntoView({ block: "nearest", inline: "nearest" }),
    [current],
  );

  function goTo(index: number) {
    setCurrent(index);
    perform(puppet.name, move, index);
  }

  async function endStep() {
    const index = current + 1;
    if (await sendCapture("moves", { type: "step", puppet: puppet.name, move, index })) setCurrent(index);
  }

  const stepBy = (stride: number) => () => goTo((current + stride + steps.length) % steps.length);
  return (
    <>
      <div className="editor-bar steps">
        {step && (
          <>
            <IconButton icon={ChevronLeft} label="Previous step" onClick={stepBy(-1)} />
            <IconButton icon={ChevronRight} label="Next step" onClick={stepBy(1)} />
          </>
        )}
        <ol ref={list} aria-label="Steps">
          {[...steps.entries()].map(([index, { duration_s }]) => (
            <li key={index} style={{ flexGrow: duration_s * 1000 }}>
              <button
                type="button"
                className="button"
                aria-label={`Step ${index + 1}`}
                aria-pressed={index === current}
                title={`Perform this step, of ${duration_s} s`}
                onClick={() => goTo(index)}
              >
                {index + 1}
              </button>
            </li>
          ))}
        </ol>
        {step && <TapTiming puppet={puppet.name} move={move} stepCount={steps.length} onStep={goTo} />}
        <button
          type="button"
          className="button primary"
          title={`Adds ${touched > 0 ? `a step that sets ${counted(touched, "touched channel")}` : "a pause"}, after the current step`}
          onClick={endStep}
        >
          End step
        </button>
      </div>
      {step ? (
        <StepEditor
          puppet={puppet}
          move={move}
          index={current}
          step={step}
          otherMoves={otherMoves}
          canAmend={touched > 0}
        />
      ) : (
        <p className="empty">
          Pose the puppet with the sliders, and press End step. Each step keeps only what you moved, and a
          step with nothing moved is a pause.
        </p>
      )}
    </>
  );
}
