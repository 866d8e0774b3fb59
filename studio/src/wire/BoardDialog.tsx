import { Usb } from "lucide-react";
import { type SubmitEvent, useEffect, useState } from "react";
import type { BoardKindView, SerialDevice, ShowView } from "../protocol";
import { sendEdit } from "../server/edits";
import { http } from "../server/http";
import { useServer } from "../server/state";
import { chooseLink, portsOf, type ShownBoard } from "../state/wireState";
import { Notices } from "../ui/Notices";
import { clearErrors } from "../ui/noticeStore";
import { Check, Row } from "../widgets/fields";
import { StudioDialog } from "../widgets/StudioDialog";

const LOOK_EVERY_MS = 1500;
const LISTED_NUMBERS = 6;

function useDevices(): SerialDevice[] | null {
  const [devices, setDevices] = useState<SerialDevice[] | null>(null);
  useEffect(() => {
    // A lost connection has its own banner.
    const look = () =>
      http.devices().then(
        (found) => setDevices(found.devices),
        () => {},
      );
    look();
    const timer = setInterval(look, LOOK_EVERY_MS);
    return () => clearInterval(timer);
  }, []);
  return devices;
}

/** The server spells a link's place in full, so the new one is found by being new. */
function chooseNewLink(before: ShowView): void {
  function look() {
    const { view } = useServer.getState();
    if (!view || view.revision === before.revision) return;
    stop();
    const added = Object.keys(view.links.boards).find((to) => !(to in before.links.boards));
    if (added) chooseLink(added);
  }
  const stop = useServer.subscribe(look);
  look();
}

type Props = { view: ShowView; moving: ShownBoard | undefined; onClose: () => void };

export function BoardDialog({ view, moving, onClose }: Props) {
  const devices = useDevices();
  const kinds = view.device_kinds.boards;
  const firstKind = (suits: (board: BoardKindView) => boolean) =>
    Object.entries(kinds).find(([, board]) => suits(board))?.[0] ?? "";
  const [kind, setKind] = useState(firstKind((board) => board.is_simulated === !moving));
  const [address, setAddress] = useState("");
  const numbers = moving ? portsOf(moving).map(({ port }) => port.number) : [];
  // Numbers that start higher than they need to were chosen for a real board.
  const [keepsNumbers, setKeepsNumbers] = useState((numbers[0] ?? 0) > (moving?.board.first_number ?? 0));
  const board = kinds[kind];
  const shift = (board?.first_number ?? 0) - (moving?.board.first_number ?? 0);
  useEffect(() => () => clearErrors("board"), []);

  function chooseKind(chosen: string) {
    if (!(board?.baud && kinds[chosen]?.baud)) setAddress("");
    setKind(chosen);
  }

  function chooseDevice({ identity, kinds: likely }: SerialDevice) {
    if (!likely.includes(kind))
      setKind(likely[0] ?? (board?.baud ? kind : firstKind(({ baud }) => baud > 0)));
    setAddress(identity);
  }

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    const to = `${kind}:${address.trim()}`;
    const edit = moving
      ? ({ edit: "move_link", to: moving.to, new_to: to, keep_numbers: keepsNumbers } as const)
      : ({ edit: "add_link", to } as const);
    if (!(await sendEdit("board", edit))) return;
    chooseNewLink(view);
    onClose();
  }

  const landing = numbers.map((number) => number + (keepsNumbers ? 0 : shift));
  return (
    <StudioDialog title={moving ? "Change board" : "Add a board"} className="board-dialog" onClose={onClose}>
      <form onSubmit={submit}>
        <h3 className="caption">Plugged in</h3>
        <ul aria-label="Plugged in">
          {devices?.map((device) => (
            <li key={device.path}>
              <button
                type="button"
                className="button"
                aria-pressed={address === device.identity}
                onClick={() => chooseDevice(device)}
              >
                <Usb />
                <span className="one-line">{device.name}</span>
                {device.path !== device.name && <small className="one-line">{device.path}</small>}
              </button>
            </li>
          ))}
        </ul>
        {!devices?.length && (
          <small>{devices ? "Plug in a board by USB, and it appears here." : "Looking…"}</small>
        )}
        <h3 className="caption">Kind</h3>
        <fieldset className="board-kinds" aria-label="Kind of board">
          {Object.entries(kinds).map(([each, { title }]) => (
            <button
              key={each}
              type="button"
              className="button"
              aria-pressed={each === kind}
              onClick={() => chooseKind(each)}
            >
              {title}
            </button>
          ))}
        </fieldset>
        <p>{board?.about}</p>
        <div className="fields">
          <Row title={board?.target_label ?? ""}>
            <input
              className="entry"
              aria-label={board?.target_label}
              placeholder={board?.target_hint}
              required={board?.needs_target}
              spellCheck={false}
              value={address}
              onChange={({ target }) => setAddress(target.value)}
            />
          </Row>
          {shift !== 0 && numbers.length > 0 && (
            <Row title="Ports">
              <Check label="Keep their numbers" isOn={keepsNumbers} onChange={setKeepsNumbers} />
              <small className="one-line">
                They go to {board?.port_word} {landing.slice(0, LISTED_NUMBERS).join(", ")}
                {landing.length > LISTED_NUMBERS && "…"}
              </small>
            </Row>
          )}
        </div>
        <Notices place="board" />
        <footer>
          <small>This turns Power off.</small>
          <button type="submit" className="button primary">
            Use this board
          </button>
        </footer>
      </form>
    </StudioDialog>
  );
}
