import "./bones.css";
import type { Sheet } from "../../../../protocol";
import type { Point } from "../editorState";
import { PIN_ICONS } from "../tools";
import { useBones } from "./boneState";

type Props = { sheet: Sheet; scale: number };

const LABEL_GAP_PX = 9;

function BoneLine({ points, isChosen = false }: { points: Point[]; isChosen?: boolean }) {
  const d = points.length > 0 ? `M${points.join("L")}` : "";
  return (
    <g className="bone" data-chosen={isChosen}>
      <path d={d} />
      <path d={d} />
    </g>
  );
}

/** The bones, joints and pins over the art. `scale` is the sheet's pixels to one of the screen's. */
export function BoneHandles({ sheet: { soft, box }, scale }: Props) {
  const { bone, pin, limb } = useBones();
  const at = ([x, y]: Point) => `translate(${x} ${y}) scale(${scale})`;
  const middle = soft.bones[0]
    ? soft.joints.reduce((sum, { point }) => sum + point[0], 0) / soft.joints.length
    : box[0];
  return (
    <>
      {soft.links.map(([from, to]) => (
        <path key={`${from} ${to}`} className="bone-link" d={`M${from}L${to}`} />
      ))}
      {soft.bones.map(({ name, start, end }) => (
        <BoneLine key={name} points={[start, end]} isChosen={name === bone} />
      ))}
      <BoneLine points={limb.map(({ point }) => point)} isChosen />
      {soft.joints.map(({ bone: name, end, point }) => (
        <circle
          key={`${name} ${end}`}
          className="joint"
          data-chosen={name === bone}
          transform={at(point)}
          r={end ? 3.5 : 5}
        />
      ))}
      {limb.map(({ point }) => (
        <circle key={point.join()} className="joint" data-chosen transform={at(point)} r={5} />
      ))}
      {soft.joints
        .filter(({ label }) => label)
        .map(({ bone: name, point, label }) => (
          <text
            key={name}
            className="joint-label"
            transform={at(point)}
            x={point[0] < middle ? -LABEL_GAP_PX : LABEL_GAP_PX}
            y={-6}
            textAnchor={point[0] < middle ? "end" : "start"}
          >
            {label}
          </text>
        ))}
      {soft.pins.map(({ name, kind, point }) => {
        const Icon = PIN_ICONS[kind];
        return (
          <g key={name} className="pin" data-kind={kind} data-chosen={name === pin} transform={at(point)}>
            <circle r={10} />
            <Icon x={-6.5} y={-6.5} size={13} />
          </g>
        );
      })}
    </>
  );
}
