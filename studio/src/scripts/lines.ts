/** Finding lines in a script's text from the caret. */

export function lineAround(text: string, caret: number) {
  const start = caret === 0 ? 0 : text.lastIndexOf("\n", caret - 1) + 1;
  const newline = text.indexOf("\n", caret);
  const end = newline < 0 ? text.length : newline;
  return {
    start,
    end,
    words: text.slice(start, end).trim(),
    number: text.slice(0, start).split("\n").length,
  };
}

/** Arguments for `setRangeText` that put `words` on a line of their own, at or after the caret's. */
export function lineInsertion(
  text: string,
  caret: number,
  words: string,
): [added: string, start: number, end: number] {
  const line = lineAround(text, caret);
  return line.words ? [`\n${words}`, line.end, line.end] : [words, line.start, line.end];
}
