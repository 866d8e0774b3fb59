import { useState } from "react";
import { http, messageOf } from "../server/http";

/** Opens the studio of the show whose folder `findFolder` gives, perhaps after making it. */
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
