import { useState } from "react";
import { http, messageOf } from "../server/http";

/** Goes to the studio of the show in `findFolder`, which may have to make it first. */
export function useOpening() {
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState("");

  async function open(findFolder: () => string | Promise<string>) {
    setBusy(true);
    setError("");
    try {
      location.assign((await http.openShow(await findFolder())).url);
    } catch (refusal) {
      setError(messageOf(refusal));
    }
    setBusy(false);
  }

  return { open, isBusy, error };
}
