import { Trash2 } from "lucide-react";
import type { ShowView } from "../../protocol";
import { channelScale, shownUnit } from "../../state/channelScale";
import { IconButton } from "../../ui/IconButton";
import { Segments } from "../../ui/Segments";
import { NumberSetting } from "../../widgets/NumberSetting";
import { changeKey, removeSelectedKey, trackChannel, useKeys } from "../keys/keyState";
import { SettingsGroup } from "./SettingsGroup";

const SHAPES = { smooth: "Smooth", handles: "Handles", hold: "Hold" };

export function KeySettings({ view }: { view: ShowView }) {
  const { tracks, track, index } = useKeys();
  const key = tracks[track]?.[index];
  const channel = trackChannel(view, track);
  const { span, decimals } = channelScale(channel);
  return (
    <SettingsGroup
      kind="Key"
      name={track}
      actions={
        key && <IconButton icon={Trash2} label="Remove key" keys="Delete" onClick={removeSelectedKey} />
      }
    >
      {key && (
        <>
          <NumberSetting
            label="Value"
            unit={shownUnit(channel.unit)}
            value={key.value}
            rest={channel.rest}
            minimum={channel.minimum}
            maximum={channel.maximum}
            step={span / 200}
            decimals={decimals}
            onChange={(value, gesture) => changeKey(index, { ...key, value }, gesture)}
          />
          <span className="first">Curve</span>
          <div className="long">
            <Segments
              label="Curve"
              options={SHAPES}
              value={key.hold ? "hold" : key.is_smooth ? "smooth" : "handles"}
              onChange={(shape) =>
                changeKey(index, { ...key, hold: shape === "hold", is_smooth: shape !== "handles" })
              }
            />
          </div>
        </>
      )}
      <p className="wide">
        Drag a key or its handles. Double-click to add a key, or move a slider and press Key.
      </p>
    </SettingsGroup>
  );
}
