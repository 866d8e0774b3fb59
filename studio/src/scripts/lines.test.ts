import { expect, test } from "vitest";
import { lineAround, lineInsertion } from "./lines";

test("the caret's line is found from either end of it", () => {
  const text = "\nnod 2 \nwink";
  expect(lineAround(text, 0)).toEqual({ start: 0, end: 0, words: "", number: 1 });
  expect(lineAround(text, 1)).toEqual({ start: 1, end: 7, words: "nod 2", number: 2 });
  expect(lineAround(text, 7)).toEqual(lineAround(text, 1));
  expect(lineAround(text, 12).words).toBe("wink");
});

test("a move fills a blank line, and never splits a written one", () => {
  expect(lineInsertion("nod\n ", 4, "wink")).toEqual(["wink", 4, 5]);
  expect(lineInsertion("nod 2\nshake", 1, "wink")).toEqual(["\nwink", 5, 5]);
});
