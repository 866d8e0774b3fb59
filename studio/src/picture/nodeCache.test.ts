import { expect, test } from "vitest";
import type { GroupNode, ImageNode, ShapeNode } from "../protocol";
import { readFloats } from "./floats";
import { NodeCache } from "./nodeCache";

const shape = (id: number) => ({ type: "shape", id }) as ShapeNode;
const group = (id: number, ...children: GroupNode["children"]) =>
  ({ type: "group", id, children }) as GroupNode;

function countingCache() {
  const builtIds: number[] = [];
  const build = ({ id }: { id: number }, children?: string[]) => {
    builtIds.push(id);
    return children ? `${id}(${children.join(" ")})` : `${id}`;
  };
  return { builtIds, cache: new NodeCache<string>(build, build) };
}

test("a node that comes as its id is not built again", () => {
  const { cache, builtIds } = countingCache();
  cache.apply(group(1, shape(2), shape(3)));
  expect(cache.apply(group(4, 3, shape(5)))).toBe("4(3 5)");
  expect(builtIds).toEqual([2, 3, 1, 5, 4]);
});

test("nodes inside a group that came as its id are kept", () => {
  const { cache } = countingCache();
  cache.apply(group(1, group(2, shape(3))));
  expect(cache.apply(1)).toBe("1(2(3))");
  expect(cache.apply(group(4, 3))).toBe("4(3)");
});

test("a node may come again within one picture", () => {
  expect(countingCache().cache.apply(group(1, shape(2), 2))).toBe("1(2 2)");
});

test("a node that left the picture is forgotten, and all are after clearing", () => {
  const { cache } = countingCache();
  cache.apply(group(1, shape(2)));
  cache.apply(group(3));
  expect(() => cache.apply(group(4, 2))).toThrow("Node 2");
  cache.clear();
  expect(() => cache.apply(3)).toThrow("Node 3");
});

test("floats are read from bytes that are not aligned", () => {
  const message = new Uint8Array([9, ...new Uint8Array(new Float32Array([1.5, -2]).buffer), 9]);
  expect([...readFloats(message.subarray(1, 9))]).toEqual([1.5, -2]);
});

test("an image that comes again without its bytes gets those that it had", () => {
  const image = (id: number, ...bytes: number[]) =>
    ({ type: "image", id, digest: "mouth", encoded: new Uint8Array(bytes) }) as ImageNode;
  const cache = new NodeCache<number[]>(
    (node) => [...(node as ImageNode).encoded],
    (_, children) => children.flat(),
  );
  cache.apply(group(1, image(2, 7, 8)));
  cache.apply(group(3));
  expect(cache.apply(group(4, image(5)))).toEqual([7, 8]);
});
