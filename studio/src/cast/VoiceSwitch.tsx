import { DeviceSwitch } from "../widgets/DeviceSwitch";
import { useInputSwitch } from "../widgets/useInputSwitch";

export function VoiceSwitch() {
  const { isOn, problem, turnOn, turnOff } = useInputSwitch(["mic"]);
  return (
    <DeviceSwitch
      label="Microphone moves the mouth"
      isOn={isOn}
      problem={problem}
      onChange={(isOn) => (isOn ? turnOn("mic") : turnOff())}
    />
  );
}
