/** `PUPPET.NAME` as the puppet and its own name, which may hold dots itself. */
export function splitName(full: string): { puppet: string; own: string } {
  const dot = full.indexOf(".");
  return { puppet: full.slice(0, dot), own: full.slice(dot + 1) };
}
