import { Play, SkipBack } from "lucide-react";
import { type ReactNode, useState } from "react";
import { perform } from "../../../moves/perform";
import type { Alteration, Puppet, Show, SkeletonBody } from "../../../protocol";
import { goToStart } from "../../../timeline/transport/transport";
import { Disclosure } from "../../../ui/Disclosure";
import { IconButton } from "../../../ui/IconButton";
import { MenuItem, Popover } from "../../../ui/Popover";
import { Segments } from "../../../ui/Segments";
import { Row, TextField } from "../../../widgets/fields";
import type { JointProps } from "./joints";
import { editBothSides, editSkeleton, modeller, useModeller } from "./modellerState";
import { skeletonsOf } from "./skeletons";

const WHENS = { now: "Now", move: "In a move" };

type Props = JointProps & { show: Show; body: SkeletonBody; moves: Puppet["moves"] };

export function StructureSection({ name, joint, show, body, moves }: Props) {
  const [isLater, setLater] = useState(false);
  const [moveName, setMoveName] = useState("change");
  const covers = useModeller(({ catalogue }) => catalogue.covers);
  const move = isLater ? moveName : "";

  const alter = (action: Alteration["action"], cover = "") =>
    editBothSides({ edit: "alter_skeleton", move, alteration: { action, joint: name, cover } });
  const remove = (keep_children: boolean) =>
    move
      ? alter(keep_children ? "splice" : "prune")
      : editBothSides({ edit: "remove_joint", joint: name, keep_children });
  const sever = (as_puppet: string) => editSkeleton({ edit: "sever_limb", joint: name, as_puppet });

  return (
    <Disclosure title="Structure" isOpenAtFirst={false}>
      <div className="fields">
        <Row title="When">
          <Segments
            label="When"
            options={WHENS}
            value={isLater ? "move" : "now"}
            onChange={(when) => setLater(when === "move")}
          />
        </Row>
        {isLater && (
          <Row title="Move">
            <TextField label="Name of the move" value={moveName} onChange={(to) => to && setMoveName(to)} />
          </Row>
        )}
      </div>
      <div className="structure-actions">
        <Action onClick={() => editBothSides({ edit: "add_joint", parent: name, move })}>Add a child</Action>
        <Popover className="button" face="Attach a copy of…">
          {skeletonsOf(show).flatMap(([source, roots]) =>
            roots.map((top) => (
              <MenuItem
                key={`${source} ${top}`}
                onChoose={() => editBothSides({ edit: "attach_skeleton", joint: name, source, top, move })}
              >
                {source}
                <span className="quiet">{top}</span>
              </MenuItem>
            )),
          )}
        </Popover>
        <Action onClick={() => remove(false)}>Delete with children</Action>
        <Action onClick={() => remove(true)}>Delete, keep children</Action>
        {joint.parent && isLater && <Action onClick={() => alter("sever")}>Sever</Action>}
        {joint.parent && !isLater && (
          <Popover className="button" face="Sever…">
            <MenuItem onChoose={() => sever("")}>As an object of this puppet</MenuItem>
            <MenuItem onChoose={() => sever(name.replaceAll(" ", "-"))}>As a new puppet</MenuItem>
          </Popover>
        )}
        {isLater && <Action onClick={() => alter("grow")}>Grow this joint</Action>}
        {joint.parent && isLater && (
          <Popover className="button" face="Replace the cover…">
            {covers
              .filter(({ lent }) => !lent)
              .map(({ name: cover }) => (
                <MenuItem key={cover} onChoose={() => alter("cover", cover)}>
                  {cover}
                </MenuItem>
              ))}
          </Popover>
        )}
        {!isLater && <Action onClick={() => editSkeleton({ edit: "add_joint" })}>Add another root</Action>}
      </div>
      {Object.keys(body.alterations).length > 0 && (
        <div>
          <AlteringMoves moves={moves} />
        </div>
      )}
    </Disclosure>
  );
}

function Action(props: { onClick: () => void; children: ReactNode }) {
  return <button type="button" className="button" {...props} />;
}

function AlteringMoves({ moves }: Pick<Props, "moves">) {
  return (
    <ul className="altering-moves" aria-label="Moves that alter it">
      {Object.entries(moves).map(([move, { steps }]) => {
        const alterations = steps.flatMap(({ alter }) => alter).join(", ");
        return (
          alterations && (
            <li key={move}>
              <IconButton
                icon={Play}
                label={`Perform ${move}`}
                onClick={() => perform(modeller().puppet, move)}
              />
              <strong>{move}</strong>
              <small className="one-line" title={alterations}>
                {alterations}
              </small>
            </li>
          )
        );
      })}
      <li>
        <button type="button" className="button" onClick={goToStart}>
          <SkipBack />
          Restore the stage
        </button>
      </li>
    </ul>
  );
}
