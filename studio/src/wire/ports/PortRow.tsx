import { useEffect, useRef } from "react";
import type { Port, ShowView } from "../../protocol";
import { choosePort, type WiredPort } from "../../state/wireState";
import { MenuItem, Popover } from "../../ui/Popover";
import { NameChooser } from "../../widgets/NameChooser";
import { NumberField } from "../../widgets/NumberField";
import { PositionBar } from "./PositionBar";
import { PORT_KINDS, portName, usePort } from "./ports";

const NOTHING = "Nothing";
const SHORTEST_RELAX_S = 0.2;

type Setting = "minimum" | "centre" | "maximum" | "park" | "speed" | "acceleration";

export function PortRow({ view, own, isChosen }: { view: ShowView; own: WiredPort; isChosen: boolean }) {
  const { wired, outlet } = own;
  const [port, change] = usePort(own, "ports");
  const name = portName(own);
  const choose = () => choosePort(wired.to, port.number);
  const row = useRef<HTMLTableRowElement>(null);
  useEffect(() => {
    if (isChosen) row.current?.scrollIntoView({ block: "nearest" });
  }, [isChosen]);
  const isServo = port.kind === "servo";
  const { lowest, highest } = wired.board.scale;
  const positions = isServo
    ? { minimum: lowest, maximum: highest, step: 1, decimals: 0 }
    : { minimum: 0, maximum: 1, step: 0.01, decimals: 2 };

  function cell(key: Setting, usual: number, field = positions) {
    // A servo's ends have no default to go back to.
    const isNeeded = isServo && (key === "minimum" || key === "maximum");
    return (
      <td data-default={port[key] === null}>
        <NumberField
          {...field}
          label={`${key} of ${name}`}
          value={port[key] ?? usual}
          onChange={(value, gesture) => change({ [key]: value }, gesture)}
          onRest={() => isNeeded || change({ [key]: null })}
        />
      </td>
    );
  }

  const reversal = (
    <td className="rev">
      <input
        type="checkbox"
        aria-label={`Reverse ${name}`}
        checked={port.reverse}
        onChange={({ target }) => change({ reverse: target.checked })}
      />
    </td>
  );
  const seconds = { maximum: 3600, step: 0.1, decimals: 1 };
  return (
    <tr ref={row} aria-label={name} aria-selected={isChosen} onPointerDown={choose} onFocus={choose}>
      <th scope="row">{port.number}</th>
      <td className="kind">
        <KindMenu
          own={own}
          onChoose={(fresh) => change({ ...fresh, number: port.number, channel: port.channel })}
        />
      </td>
      <td data-default={!port.channel} title={port.channel}>
        <ChannelChooser
          view={view}
          channel={port.channel}
          onChoose={(channel) => change({ channel, range: null })}
        />
      </td>
      <td>
        <PositionBar own={own} />
      </td>
      {port.kind === "switch" ? (
        <>
          <td colSpan={4} />
          <td colSpan={3} className="aside">
            Longest on-time, s
          </td>
          <td>
            <NumberField
              {...seconds}
              minimum={0.1}
              label={`longest on-time of ${name}`}
              value={port.longest_on_s}
              onChange={(longest_on_s, gesture) => change({ longest_on_s }, gesture)}
              onRest={() => change({ longest_on_s: wired.board.new_ports.switch?.[0]?.port.longest_on_s })}
            />
          </td>
        </>
      ) : (
        <>
          {cell("minimum", outlet.low)}
          {isServo ? cell("centre", (outlet.low + outlet.high) / 2) : <td />}
          {cell("maximum", outlet.high)}
          {reversal}
        </>
      )}
      {port.kind === "dimmer" && <td colSpan={4} />}
      {isServo && (
        <>
          {cell("park", outlet.park)}
          {cell("speed", outlet.speed, { minimum: 1, maximum: 1e6, step: 10, decimals: 0 })}
          {cell("acceleration", outlet.acceleration, { minimum: 1, maximum: 1e8, step: 100, decimals: 0 })}
          <td data-default={port.relax_s === null}>
            <NumberField
              {...seconds}
              minimum={0}
              label={`relax time of ${name}`}
              value={port.relax_s ?? 0}
              onChange={(time_s, gesture) =>
                change({ relax_s: time_s ? Math.max(time_s, SHORTEST_RELAX_S) : null }, gesture)
              }
              onRest={() => change({ relax_s: null })}
            />
          </td>
        </>
      )}
    </tr>
  );
}

function KindMenu({ own, onChoose }: { own: WiredPort; onChoose: (fresh: Port) => void }) {
  const { title, Icon } = PORT_KINDS[own.port.kind];
  return (
    <Popover
      className="icon-button"
      title={title}
      aria-label={`Kind of ${portName(own)}: ${title}`}
      face={<Icon />}
    >
      {Object.values(own.wired.board.new_ports)
        .flat()
        .map(({ title, port: fresh }) => {
          const kind = PORT_KINDS[fresh.kind];
          // A relay that may still be wired there must stay off.
          const active_low = fresh.kind === "dimmer" ? own.port.active_low : fresh.active_low;
          const isSame = fresh.kind === own.port.kind && active_low === own.port.active_low;
          return (
            <MenuItem key={fresh.kind + title} onChoose={() => isSame || onChoose({ ...fresh, active_low })}>
              <kind.Icon />
              {title ? `${kind.title}: ${title.toLowerCase()}` : kind.title}
            </MenuItem>
          );
        })}
    </Popover>
  );
}

type ChooserProps = { view: ShowView; channel: string; onChoose: (channel: string) => void };

function ChannelChooser({ view, channel, onChoose }: ChooserProps) {
  const groups = view.puppets.map(({ name, channels }) => ({
    title: name,
    names: Object.keys(channels),
    onChoose: (own: string) => onChoose(`${name}.${own}`),
  }));
  const own = channel.slice(channel.indexOf(".") + 1);
  // The puppet's name would only crowd out the channel's, unless another puppet has such a channel too.
  const isPlain = groups.filter(({ names }) => names.includes(own)).length === 1;
  return (
    <NameChooser
      text={(isPlain ? own : channel) || NOTHING}
      groups={[...groups, { title: "Parked or off", names: [NOTHING], onChoose: () => onChoose("") }]}
    />
  );
}
