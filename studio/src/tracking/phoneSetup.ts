import { create } from "zustand";
import { persist } from "zustand/middleware";
import { EVERY_NETWORK } from "./ListenFields";

/** What was last entered for a phone tracker. `app` is a kind, or "" for the first. */
export const usePhoneSetup = create(
  persist(() => ({ app: "", host: EVERY_NETWORK, port: "11111", phone: "" }), { name: "phone-tracker" }),
);
