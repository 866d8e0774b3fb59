import { ChevronRight } from "lucide-react";
import type { Mix } from "../protocol";
import { mixKey, mixTitle } from "../state/rig/mixes";
import { select } from "../state/rig/rigState";

export function MixList({ mixes }: { mixes: Mix[] }) {
  return [...new Map(mixes.map((mix) => [mixKey(mix), mix]))].map(([key, mix]) => (
    <button key={key} type="button" className="menu-item mix-item" onClick={() => select("mix", key)}>
      <span className="one-line">{mixTitle(mix)}</span>
      <ChevronRight />
    </button>
  ));
}
