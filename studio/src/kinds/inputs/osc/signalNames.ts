import type { SignalNamers } from "../../../ui/inputNames";

export default { osc: (signal) => `OSC ${signal}` } satisfies SignalNamers;
