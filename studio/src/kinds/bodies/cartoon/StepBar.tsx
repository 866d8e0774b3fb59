import { Play, Trash2 } from "lucide-react";
import { useEffect } from "react";
import { perform } from "../../../moves/perform";
import type { Puppet } from "../../../protocol";
import { IconButton } from "../../../ui/IconButton";
import { NamePopover } from "../../../ui/NamePopover";
import { Select } from "../../../ui/Select";
import { editCartoon, setEditor, useEditor } from "./editorState";
import { endStep, eraseStep } from "./stepping";

export function StepBar({ puppet, moves }: { puppet: string; moves: Puppet["moves"] }) {
  const { move, step } = useEditor();
  const names = Object.keys(moves);
  const count = moves[move]?.steps.length ?? 0;
  const choose = (name: string) => setEditor({ move: name, step: 0 });
  useEffect(() => {
    if (move === "" && names[0]) choose(names[0]);
  }, [move, names[0]]);
  useEffect(() => {
    if (step > count) setEditor({ step: count });
  }, [count]);

  async function makeMove(name: string) {
    const wasApplied = await editCartoon({ edit: "set_move", name, move: { steps: [] } });
    if (wasApplied) choose(name);
    return wasApplied;
  }

  return (
    <footer className="editor-bar steps">
      {names.length > 0 && (
        <Select label="Move" options={[...new Set([move, ...names])]} value={move} onChange={choose} />
      )}
      <NamePopover noun="move" example="walk" taken={names} onName={makeMove} />
      {moves[move] && (
        <>
          <ol aria-label="Steps">
            {[...Array(Math.max(count, step + 1)).keys()].map((index) => (
              <li key={index}>
                <button
                  type="button"
                  className="button"
                  aria-label={`Step ${index + 1}`}
                  aria-pressed={index === step}
                  onClick={() => setEditor({ step: index })}
                >
                  {index + 1}
                </button>
              </li>
            ))}
          </ol>
          <IconButton icon={Trash2} label="Erase step" keys="?" onClick={eraseStep} />
          <IconButton
            icon={Play}
            label="Perform the move"
            keys="Enter"
            onClick={() => perform(puppet, move)}
          />
          <button type="button" className="button primary" title="Go on to a new step (,)" onClick={endStep}>
            End step
          </button>
        </>
      )}
    </footer>
  );
}
