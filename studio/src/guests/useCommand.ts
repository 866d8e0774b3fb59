import { useState } from "react";
import type { Command } from "../protocol";
import { http, messageOf } from "../server/http";

/** A function that sends a command, and the message of its last refusal. */
export function useCommand() {
  const [refusal, setRefusal] = useState("");
  function ask(command: Command) {
    setRefusal("");
    http.command(command).catch((error) => setRefusal(messageOf(error)));
  }
  return [ask, refusal] as const;
}
