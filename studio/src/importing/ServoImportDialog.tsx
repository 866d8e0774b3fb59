import { type SubmitEvent, useState } from "react";
import { create } from "zustand";
import type { ServoOptions } from "../server/http";
import { Select } from "../ui/Select";
import { NumberRow, Row } from "../widgets/fields";
import { StudioDialog } from "../widgets/StudioDialog";

const OPENING_BYTES = 4096;
const USUAL_FPS = 24;
const UNITS: [string, string][] = [
  ["", "Microseconds, if nothing else fits"],
  ["us", "Microseconds"],
  ["degrees", "Degrees, for Servo.write"],
  ["pca9685-50hz", "PCA9685 ticks, at 50 Hz"],
  ["pca9685-60hz", "PCA9685 ticks, at 60 Hz"],
];

type Question = { name: string; needsRate: boolean; answer: (options: ServoOptions | null) => void };

const useQuestion = create<{ question: Question | null }>(() => ({ question: null }));

/** What a file from blender-servo-animation leaves unsaid. Null if the user gives up. */
export async function servoOptionsFor(file: File): Promise<ServoOptions | null> {
  const needsRate = /\.bin$/i.test(file.name);
  const opening = /\.json$/i.test(file.name) ? await file.slice(0, OPENING_BYTES).text() : "";
  if (!needsRate && !/"positions"\s*:/.test(opening)) return {};
  return new Promise((answer) => useQuestion.setState({ question: { name: file.name, needsRate, answer } }));
}

export function ServoImportDialog() {
  const { question } = useQuestion();
  const [unit, setUnit] = useState("");
  const [fps, setFps] = useState(USUAL_FPS);
  if (!question) return null;

  function close(options: ServoOptions | null) {
    useQuestion.setState({ question: null });
    question?.answer(options);
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    close({ unit, fps: question?.needsRate ? fps : undefined });
  }

  return (
    <StudioDialog title="Import servo motion" className="board-dialog" onClose={() => close(null)}>
      <form onSubmit={submit}>
        <p>
          {question.name} does not say what its positions mean{question.needsRate && ", or how fast it plays"}
          . Choose what your sketch used.
        </p>
        <div className="fields">
          <Row title="Positions">
            <Select label="Unit of the positions" options={UNITS} value={unit} onChange={setUnit} />
          </Row>
          {question.needsRate && (
            <NumberRow
              label="Rate"
              unit="fps"
              note="of the scene in Blender"
              value={fps}
              rest={USUAL_FPS}
              minimum={1}
              maximum={1000}
              step={1}
              onChange={setFps}
            />
          )}
        </div>
        <footer>
          <small>It goes to a simulated board.</small>
          <button type="submit" className="button primary">
            Import
          </button>
        </footer>
      </form>
    </StudioDialog>
  );
}
