import "./guests.css";
import { Users } from "lucide-react";
import type { ShowView } from "../protocol";
import { useServer } from "../server/state";
import { openDialog } from "../state/shellState";
import { StudioDialog } from "../widgets/StudioDialog";
import { HostSection } from "./HostSection";
import { VisitSection } from "./VisitSection";

export function GuestsButton() {
  const here = useServer((server) => server.status?.hosting.guests.filter((g) => g.state === "here").length);
  const isOn = useServer(
    ({ status }) => Boolean(status?.hosting.invitations.length) || status?.visiting.state === "on stage",
  );
  return (
    <button
      type="button"
      className="button"
      title="Share a stage with other performers"
      onClick={() => openDialog("guests")}
    >
      <Users className={isOn ? "guests-on" : ""} />
      Guests
      {Boolean(here) && <span className="quiet">{here}</span>}
    </button>
  );
}

export function GuestsDialog({ view }: { view: ShowView }) {
  const hosting = useServer((server) => server.status?.hosting);
  const visiting = useServer((server) => server.status?.visiting);
  return (
    <StudioDialog title="Guests" className="guests-dialog">
      {hosting && <HostSection hosting={hosting} />}
      {visiting && <VisitSection visiting={visiting} view={view} />}
    </StudioDialog>
  );
}
