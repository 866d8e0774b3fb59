import type { FormEvent } from "react";
import { create } from "zustand";
import { Groups } from "../inspector/Groups";
import { widgetElement } from "../inspector/PuppetSections";
import { LearnButton } from "../learn/LearnButton";
import type { Section } from "../protocol";
import { http, messageOf } from "../server/http";
import { splitName } from "../state/fullNames";
import { type Rig, select } from "../state/rig/rigState";
import { Disclosure } from "../ui/Disclosure";
import { clearErrors, notify } from "../ui/noticeStore";
import { BindingList } from "./BindingList";

export const useShaping = create<{ poseName: string }>(() => ({ poseName: "" }));

/** The actuators' sliders, and a form to keep their values as a pose. */
export function Shaping({ rig }: { rig: Rig }) {
  const isActuator = (widget: Section["widgets"][number]) =>
    widget.type === "slider" && !(splitName(widget.channel.name).own in rig.parts.controls);
  const sections = rig.view.sections.filter(({ widgets }) => widgets.every(isActuator));
  const moves = Object.keys(rig.parts.moves);
  return (
    <>
      <KeepPose rig={rig} />
      {sections.map(({ title, widgets, groups }, index) => (
        <Disclosure key={title} title={title} isOpenAtFirst={index === 0}>
          <div className="widgets">
            {widgets.map(widgetElement)}
            <Groups title={title} groups={groups} element={widgetElement} />
          </div>
        </Disclosure>
      ))}
      {moves.length > 0 && (
        <Disclosure title="Bindings of moves" isOpenAtFirst={false}>
          {moves.map((move) => (
            <div key={move}>
              <div className="move-head">
                <span className="one-line">{move}</span>
                <LearnButton puppet={rig.name} move={move} />
              </div>
              <BindingList rig={rig} bindings={rig.parts.bindings.filter((bound) => bound.move === move)} />
            </div>
          ))}
        </Disclosure>
      )}
    </>
  );
}

function KeepPose({ rig }: { rig: Rig }) {
  const typed = useShaping((shaping) => shaping.poseName);
  const name = typed.trim();

  async function keep(event: FormEvent) {
    event.preventDefault();
    try {
      await http.capture({ type: "pose", puppet: rig.name, name });
      clearErrors("inspector");
      useShaping.setState({ poseName: "" });
      select("pose", name);
    } catch (error) {
      notify("inspector", messageOf(error), true);
    }
  }

  return (
    <form className="keep-pose" onSubmit={keep}>
      <small>Shape the puppet below, then keep the pose.</small>
      <input
        className="text-input"
        aria-label="Pose name"
        placeholder="Name, such as sarcasm"
        autoComplete="off"
        required
        value={typed}
        onChange={({ target }) => useShaping.setState({ poseName: target.value })}
      />
      <button type="submit" className="button primary">
        {Object.hasOwn(rig.parts.poses, name) ? "Replace pose" : "Keep pose"}
      </button>
    </form>
  );
}
