import { Entry } from "../../../tracking/ListenFields";
import type { PhoneApp } from "../../../tracking/phoneApps";
import { usePhoneSetup } from "../../../tracking/phoneSetup";

function Setup() {
  const { phone } = usePhoneSetup();
  return (
    <>
      <Entry
        label="Phone's address"
        value={phone}
        size={15}
        onChange={(phone) => usePhoneSetup.setState({ phone })}
      />
      <p>The app shows its address at the top of its screen.</p>
      <p className="caution">While this is on, Marotte listens to your network, for that address alone.</p>
    </>
  );
}

const target = () => usePhoneSetup.getState().phone.trim();

export default { title: "iFacialMocap", Setup, target } satisfies PhoneApp;
