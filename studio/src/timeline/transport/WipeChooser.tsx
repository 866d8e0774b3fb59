import { sendEdit } from "../../server/edits";
import { useServer } from "../../server/state";
import { NameChooser } from "../../widgets/NameChooser";

/** Chooses a channel to wipe. It is absent unless a range is set. */
export function WipeChooser() {
  const range_s = useServer((server) => server.status?.transport.range_s);
  const puppets = useServer((server) => server.view?.puppets);
  if (!range_s || !puppets) return null;
  const [start_s, end_s] = range_s;
  const groups = puppets.map(({ name, channels }) => ({
    title: name,
    names: Object.keys(channels),
    onChoose: (own: string) => {
      sendEdit("timeline", { edit: "wipe", channels: [`${name}.${own}`], start_s, end_s });
    },
  }));
  return (
    <>
      <span title="Holds a channel at rest over the range">Range</span>
      <div>
        <NameChooser text="Wipe a channel" groups={groups} />
      </div>
    </>
  );
}
