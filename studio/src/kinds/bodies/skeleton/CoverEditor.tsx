import { Minus, Plus, Waypoints } from "lucide-react";
import type { Cover, CoverAction, SkeletonBody } from "../../../protocol";
import { IconButton } from "../../../ui/IconButton";
import { NamePopover } from "../../../ui/NamePopover";
import { counted } from "../../../ui/words";
import { NumberInput, TextField } from "../../../widgets/fields";
import { sendEvents } from "./connection";
import { editBothSides, setModeller, useModeller } from "./modellerState";
import { PaneView } from "./PaneView";

const act = (action: CoverAction["action"]) => () => sendEvents({ type: "cover", action });

export function CoverBar({ body }: { body: SkeletonBody }) {
  const picked = useModeller((now) => now.picked);
  const covers = useModeller(({ catalogue }) => catalogue.covers);
  const coverName = body.joints[picked?.joint ?? ""]?.cover ?? "";
  const isOwn = coverName in body.covers;
  const userCount = Object.values(body.joints).filter(({ cover }) => cover === coverName).length;

  async function save(name: string, was: string, cover: Cover | undefined = picked?.cover) {
    return Boolean(
      cover && (await editBothSides({ edit: "set_cover", name, cover, was, joint: picked?.joint })),
    );
  }

  return (
    <header className="editor-bar cover-bar">
      <h2>Cover</h2>
      <TextField
        label="Cover's name"
        value={coverName}
        onChange={(name) => save(name, isOwn ? coverName : "")}
      />
      <NamePopover
        noun="cover"
        words="Copy"
        example="fin"
        taken={covers.map(({ name }) => name)}
        onName={(name) => save(name, "")}
      />
      <span className="quiet">Ends</span>
      <NumberInput
        label="Bulge of the ends"
        value={picked?.cover.dome ?? 1}
        rest={1}
        minimum={0}
        maximum={4}
        onChange={(amount, gesture) => sendEvents({ type: "dome", amount, gesture })}
      />
      <small className="spacer one-line">
        {isOwn ? `Worn by ${counted(userCount, "joint")}` : "A change makes a copy"}
      </small>
      <button type="button" className="button primary" onClick={() => setModeller({ isEditingCover: false })}>
        Done
      </button>
    </header>
  );
}

export function CoverPanes() {
  const isClickingOut = useModeller(({ picked }) => picked?.is_clicking_out ?? false);
  return (
    <>
      <PaneView name="ring">
        <IconButton
          icon={Waypoints}
          label="Click out a new ring"
          aria-pressed={isClickingOut}
          onClick={act("click out")}
        />
        <IconButton icon={Plus} label="Add a point" onClick={act("add point")} />
        <IconButton icon={Minus} label="Remove the point" keys="Delete" onClick={act("remove point")} />
      </PaneView>
      <PaneView name="profile">
        <IconButton icon={Plus} label="Add a ring" onClick={act("add ring")} />
        <IconButton icon={Minus} label="Remove the ring" keys="Delete" onClick={act("remove ring")} />
      </PaneView>
      <PaneView name="perspective" />
    </>
  );
}
