import type { Picked } from "../../../protocol";
import { Disclosure } from "../../../ui/Disclosure";
import { Check, NumberInput, Row } from "../../../widgets/fields";
import { changeJoint, type JointProps } from "./joints";

const FREEDOMS: Record<string, string> = {
  "extend.x": "Extend X",
  "extend.y": "Extend Y",
  twist: "Twist",
  rotate: "Rotate",
  length: "Length",
};
const SHARE = { rest: 0, minimum: 0, maximum: 1 };

export function MotionSection({ name, joint, limits }: JointProps & Pick<Picked, "limits">) {
  return (
    <Disclosure title="Motion and limits" isOpenAtFirst={false}>
      <div className="fields">
        <span title="How many connections bend to put this joint at a target, such as 2 for a leg">
          Reach
        </span>
        <div>
          <NumberInput
            label="Connections that reach"
            value={joint.reach}
            unit="links"
            rest={0}
            minimum={0}
            maximum={12}
            decimals={0}
            step={0.05}
            onChange={(reach, gesture) => changeJoint(name, { reach, onward: false }, gesture)}
          />
          {joint.reach > 0 && (
            <Check
              label="Pinned, as a foot"
              isOn={joint.pinned}
              onChange={(pinned) => changeJoint(name, { pinned })}
            />
          )}
        </div>
        <Row title="Follow">
          <NumberInput
            {...SHARE}
            label="Follow-through"
            value={joint.follow}
            onChange={(follow, gesture) => changeJoint(name, { follow }, gesture)}
          />
          <small>It trails, as a tail</small>
        </Row>
        <Row title="Aim">
          {joint.aim !== null && (
            <NumberInput
              {...SHARE}
              label="Aim at rest"
              value={joint.aim}
              onChange={(aim, gesture) => changeJoint(name, { aim }, gesture)}
            />
          )}
          <Check
            label="Faces a target"
            isOn={joint.aim !== null}
            onChange={(isOn) => changeJoint(name, { aim: isOn ? 1 : -1 })}
          />
        </Row>
        {Object.entries(limits).map(([freedom, [low, high]]) => {
          const [rest, end, unit, decimals] = freedom === "length" ? [1, 100, "×", 2] : [0, 180, "°", 0];
          const label = FREEDOMS[freedom] ?? freedom;
          const limit = (both: [number, number], gesture?: string) =>
            changeJoint(name, { limits: { [freedom]: both } }, gesture);
          return (
            <Row key={freedom} title={label}>
              <NumberInput
                {...{ rest, unit, decimals }}
                label={`${label}, least`}
                value={low}
                minimum={-end}
                maximum={rest}
                onChange={(value, gesture) => limit([value, high], gesture)}
              />
              <small>to</small>
              <NumberInput
                {...{ rest, unit, decimals }}
                label={`${label}, most`}
                value={high}
                minimum={rest}
                maximum={end}
                onChange={(value, gesture) => limit([low, value], gesture)}
              />
            </Row>
          );
        })}
      </div>
    </Disclosure>
  );
}
