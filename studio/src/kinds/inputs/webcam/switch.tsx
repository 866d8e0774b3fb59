import { useServer } from "../../../server/state";
import { useSight } from "../../../tracking/sight";
import { TrackerSettings } from "../../../tracking/TrackerSettings";
import { Select } from "../../../ui/Select";
import { DeviceSwitch } from "../../../widgets/DeviceSwitch";
import { CameraPreview } from "./CameraPreview";
import { chooseCamera, startCamera, stopCamera, useCamera } from "./camera";

export default function WebcamSwitch() {
  const { isOn, problem, cameras, cameraId } = useCamera();
  const isElsewhere = useServer((server) => server.status?.tracking.has_camera ?? false) && !isOn;
  const sight = useSight("webcam", isOn);

  function turn(isOn: boolean) {
    if (!isOn) stopCamera();
    else if (isElsewhere) stopCamera("Another window has the webcam on. Turn it off there first.");
    else startCamera();
  }

  return (
    <DeviceSwitch label="Webcam" isOn={isOn} note={isOn ? sight : ""} problem={problem} onChange={turn}>
      <div className="tracker">
        <div className="tracker-row camera">
          {isOn && <CameraPreview />}
          <div>
            <h2>Webcam</h2>
            {isOn && (
              <Select
                label="Camera"
                options={cameras.map(({ deviceId, label }, at) => [deviceId, label || `Camera ${at + 1}`])}
                value={cameraId}
                onChange={chooseCamera}
              />
            )}
            <small>Your face moves the armed puppets. No picture leaves this browser.</small>
          </div>
        </div>
        <TrackerSettings sight={sight} />
      </div>
    </DeviceSwitch>
  );
}
