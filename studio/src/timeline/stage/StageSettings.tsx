import { Trash2 } from "lucide-react";
import { useLayoutEffect, useRef } from "react";
import type { ChangeTitle, Cut, ShowView, Title } from "../../protocol";
import { newGesture } from "../../server/edits";
import { IconButton } from "../../ui/IconButton";
import { Select } from "../../ui/Select";
import { ColorField } from "../../widgets/ColorField";
import { NumberSetting } from "../../widgets/NumberSetting";
import { PositionField } from "../../widgets/placeFields";
import { editTimeline, removeSelected } from "../editing";
import { SettingsGroup } from "../settings/SettingsGroup";
import { LATEST_S } from "../timeScale";
import { newTitle } from "./editing";

const TIMES = [
  { key: "start_s", label: "Start", rest: 0, minimum: 0 },
  { key: "length_s", label: "Length", rest: 3, minimum: 0.05 },
  { key: "fade_in_s", label: "Fade in", rest: 0, minimum: 0 },
  { key: "fade_out_s", label: "Fade out", rest: 0, minimum: 0 },
] as const;

export function CutSettings({ view, index, cut }: { view: ShowView; index: number; cut: Cut }) {
  return (
    <SettingsGroup
      kind="Cut"
      name={cut.shot}
      actions={<IconButton icon={Trash2} label="Remove cut" keys="Delete" onClick={removeSelected} />}
    >
      <span>To shot</span>
      <Select
        label="Shot"
        options={view.shots.map(({ name }) => name)}
        value={cut.shot}
        onChange={(shot) => editTimeline({ edit: "change_cut", cut: index, shot })}
      />
      <NumberSetting
        label="Time"
        unit="s"
        value={cut.time_s}
        maximum={LATEST_S}
        onChange={(time_s, gesture) => editTimeline({ edit: "change_cut", cut: index, time_s }, gesture)}
      />
      <p className="wide">Change the shot's backdrop, camera and placement in Arrange.</p>
    </SettingsGroup>
  );
}

export function TitleSettings({ index, title }: { index: number; title: Title }) {
  const change = (changes: Partial<ChangeTitle>, gesture = "") =>
    editTimeline({ edit: "change_title", title: index, ...changes }, gesture);
  return (
    <SettingsGroup
      kind="Title"
      actions={<IconButton icon={Trash2} label="Remove title" keys="Delete" onClick={removeSelected} />}
    >
      <TitleText index={index} text={title.text} onChange={(text, gesture) => change({ text }, gesture)} />
      <NumberSetting
        label="Size"
        unit="%"
        value={title.size * 100}
        rest={6}
        minimum={0.5}
        maximum={200}
        step={0.1}
        decimals={1}
        onChange={(percent, gesture) => change({ size: Math.round(percent * 100) / 10_000 }, gesture)}
      />
      <span>Colour</span>
      <ColorField
        label="Title colour"
        value={title.color}
        onChange={(color, gesture) => change({ color }, gesture)}
      />
      {TIMES.map(({ key, ...field }) => (
        <NumberSetting
          key={key}
          {...field}
          unit="s"
          value={title[key]}
          maximum={LATEST_S}
          onChange={(time_s, gesture) => change({ [key]: time_s }, gesture)}
        />
      ))}
      <span>Font</span>
      <Select
        label="Font"
        options={Object.entries({ sans: "Sans", serif: "Serif", pen: "Pen" })}
        value={title.font}
        onChange={(font) => change({ font: font as Title["font"] })}
      />
      <span>Align</span>
      <Select
        label="Align"
        options={Object.entries({ left: "Left", center: "Centre", right: "Right" })}
        value={title.align}
        onChange={(align) => change({ align: align as Title["align"] })}
      />
      <span>Across</span>
      <PositionField
        label="Title x"
        axis="x"
        value={title.x}
        onChange={(x, gesture) => change({ x }, gesture)}
      />
      <span>Up</span>
      <PositionField
        label="Title y"
        axis="y"
        value={title.y}
        onChange={(y, gesture) => change({ y }, gesture)}
      />
      <span>Outline</span>
      <div className="long">
        <input
          type="checkbox"
          aria-label="Outline"
          checked={title.outline !== ""}
          onChange={({ target }) => change({ outline: target.checked ? "#000000" : "" })}
        />
        {title.outline && (
          <ColorField
            label="Outline colour"
            value={title.outline}
            onChange={(outline, gesture) => change({ outline }, gesture)}
          />
        )}
      </div>
      <p className="wide">In Arrange, drag it on the stage.</p>
    </SettingsGroup>
  );
}

/** The text is saved as it is typed, and all of one visit to the field is one step to undo. */
type TextProps = { index: number; text: string; onChange: (text: string, gesture: string) => void };

function TitleText({ index, text, onChange }: TextProps) {
  const field = useRef<HTMLTextAreaElement>(null);
  const gesture = useRef("");
  useLayoutEffect(() => {
    if (field.current && field.current !== document.activeElement) field.current.value = text;
    if (newTitle.index !== index) return;
    newTitle.index = undefined;
    field.current?.focus();
    field.current?.select();
  }, [index, text]);
  return (
    <textarea
      ref={field}
      className="entry title-text"
      aria-label="Title text"
      dir="auto"
      maxLength={2000}
      onFocus={() => {
        gesture.current = newGesture();
      }}
      onChange={({ target }) => target.value.trim() && onChange(target.value, gesture.current)}
      onBlur={({ target }) => {
        if (!target.value.trim()) target.value = text;
      }}
    />
  );
}
