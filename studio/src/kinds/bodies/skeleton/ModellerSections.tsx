import "./sections.css";
import { Trash2 } from "lucide-react";
import { useRef } from "react";
import type { Joint, SkeletonBody } from "../../../protocol";
import type { BodyProps } from "../../../state/bodyEditor";
import { Disclosure } from "../../../ui/Disclosure";
import { IconButton } from "../../../ui/IconButton";
import { BodyForm } from "../../../widgets/BodyForm";
import { Check, NumberInput, Row, TextField } from "../../../widgets/fields";
import { CoverSection } from "./CoverSection";
import { FaceSection } from "./FaceSection";
import { changeJoint, type JointProps } from "./joints";
import { MotionSection } from "./MotionSection";
import { editBothSides, editSkeleton, modeller, setModeller, useModeller } from "./modellerState";
import { StructureSection } from "./StructureSection";

const KINDS = {
  central: "A central joint: the tree starts or forks here",
  flexible: "A flexible joint: it bends between two connections",
  end: "An end joint: its cover is closed",
  spinal: "A spinal joint: it bends little, and one cover spans it",
};

export function ModellerSections({ view: { show }, puppet, body, moves }: BodyProps<SkeletonBody>) {
  const picked = useModeller((now) => now.picked);
  const onward = useModeller((now) => now.onward);
  const isOnFace = useModeller(({ tool }) => tool === "eye" || tool === "mouth");
  // After an edit the show and the pick arrive apart. Going blank meanwhile would close the sections.
  const last = useRef<Joint>(undefined);
  const joint = body.joints[picked?.joint ?? ""] ?? last.current;
  last.current = joint;
  if (!picked || !joint)
    return <p className="empty">Place a joint, and its cover and limits are set here.</p>;
  const [name, own] = [picked.joint, { name: picked.joint, joint }];
  const face = joint.features.length > 0 && <FaceSection {...own} picked={picked.feature} />;
  return (
    <div className="modeller-sections">
      <header>
        <TextField
          key={name}
          label="Joint's name"
          value={name}
          onChange={(to) => editSkeleton({ edit: "rename_joint", joint: name, name: to })}
        />
        <small title={KINDS[picked.kind]}>{picked.kind}</small>
        <Check label="and all beyond" isOn={onward} onChange={(isOn) => setModeller({ onward: isOn })} />
        <IconButton
          icon={Trash2}
          label="Delete this joint and all beyond"
          keys="Delete"
          onClick={() => editBothSides({ edit: "remove_joint", joint: name })}
        />
      </header>
      {isOnFace && face}
      <CoverSection {...own} />
      {!isOnFace && face}
      <PlaceSection {...own} />
      <MotionSection {...own} limits={picked.limits} />
      <StructureSection {...own} {...{ show, body, moves }} />
      <BodyForm puppet={puppet} />
    </div>
  );
}

function PlaceSection({ name, joint }: JointProps) {
  function place(axis: number, value: number, gesture?: string) {
    const to = joint.at.with(axis, value) as typeof joint.at;
    editBothSides({ edit: "move_joint", joint: name, to, with_children: modeller().with_children }, gesture);
  }
  return (
    <Disclosure title="Place" isOpenAtFirst={false}>
      <div className="fields">
        <Row title="X, Y, Z">
          {["X", "Y", "Z"].map((axis, index) => (
            <NumberInput
              key={axis}
              label={axis}
              value={joint.at[index] ?? 0}
              unit="m"
              rest={0}
              decimals={3}
              step={0.002}
              onChange={(value, gesture) => place(index, value, gesture)}
            />
          ))}
        </Row>
        <Row title="">
          <Check
            label="Absent until a move grows it"
            isOn={joint.absent}
            onChange={(absent) => changeJoint(name, { absent })}
          />
        </Row>
      </div>
    </Disclosure>
  );
}
