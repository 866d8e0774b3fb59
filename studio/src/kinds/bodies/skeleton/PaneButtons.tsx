import { Layers, Maximize2, Minimize2 } from "lucide-react";
import type { Show } from "../../../protocol";
import { IconButton } from "../../../ui/IconButton";
import { Popover } from "../../../ui/Popover";
import { Segments } from "../../../ui/Segments";
import { Check } from "../../../widgets/fields";
import { choose, type PaneName, setModeller, useModeller } from "./modellerState";
import { skeletonsOf } from "./skeletons";

const LOOKS = { shaded: "Shaded", wireframe: "Wireframe", joints: "Joints" };

const toggled = (names: string[], name: string) =>
  names.includes(name) ? names.filter((other) => other !== name) : [...names, name];

/** A pane's buttons: its look, which objects it shows, and whether it is enlarged. */
export function PaneButtons({ name, show, puppet }: { name: PaneName; show: Show; puppet: string }) {
  const { look = "shaded", hidden = [], others = [] } = useModeller(({ choices }) => choices[name]) ?? {};
  const isEnlarged = useModeller((now) => now.isEnlarged);
  const objects = skeletonsOf(show).flatMap(([owner, roots]) =>
    owner === puppet
      ? roots.map((root) => (
          <Check
            key={`own ${root}`}
            label={root}
            isOn={!hidden.includes(root)}
            onChange={() => choose(name, { hidden: toggled(hidden, root) })}
          />
        ))
      : [
          <Check
            key={owner}
            label={`${owner}, for reference`}
            isOn={others.includes(owner)}
            onChange={() => choose(name, { others: toggled(others, owner) })}
          />,
        ],
  );
  return (
    <>
      <Popover className="icon-button" aria-label="What it shows" title="What it shows" face={<Layers />}>
        <div className="popover-form pane-choices">
          <Segments label="Look" options={LOOKS} value={look} onChange={(look) => choose(name, { look })} />
          {objects.length > 0 && <h4 className="caption">Objects</h4>}
          {objects}
        </div>
      </Popover>
      <IconButton
        icon={isEnlarged ? Minimize2 : Maximize2}
        label={isEnlarged ? "Show all four views" : "Enlarge"}
        onClick={() => setModeller({ active: name, isEnlarged: !isEnlarged })}
      />
    </>
  );
}
