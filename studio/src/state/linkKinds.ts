export const KINDS = {
  frames: {
    title: "Frames",
    port: "9760",
    about: "Every channel and bone, for Blender's add-on or your own code.",
  },
  vmc: { title: "VMC", port: "39539", about: "One humanoid or face, for a program that shows a VRM." },
  osc: { title: "OSC", port: "9000", about: "Channels as numbers, at addresses of your choosing." },
};

export type Kind = keyof typeof KINDS;

export const kindOf = (target: string) => target.split(":")[0] as Kind;

const SERIAL = { label: "Device", example: "Choose one above, or type COM3 or /dev/ttyUSB0" };
const BOARD_HINTS: Record<string, { about: string; label?: string; example?: string }> = {
  simulated: {
    about: "No hardware: its servos move only here.",
    label: "Name",
    example: "Only for a second one",
  },
  onboard: {
    about: "An Arduino with Marotte's firmware, or a Raspberry Pi on the network that runs marotte onboard.",
    label: "Address",
    example: "A device above, COM3, or for UDP 192.168.1.30",
  },
  maestro: { about: "In Maestro Control Center, first set its serial mode to USB Dual Port." },
  firmata: { about: "An Arduino with the StandardFirmata sketch." },
  dynamixel: { about: "X-series servos on Protocol 2.0, through a USB adapter." },
  feetech: { about: "STS bus servos, through a USB adapter." },
  pca9685: { about: "On this computer's own I²C pins.", label: "Bus, chip", example: "1:0x40" },
  artnet: { about: "One DMX node's address, and a universe.", label: "Address", example: "192.168.1.20/0" },
};

export const addressHint = (kind: string) => ({ ...SERIAL, ...BOARD_HINTS[kind] });
