/** Copies, because bytes inside a message need not be aligned. Every browser's platform is little-endian. */
export function readFloats(bytes: Uint8Array): Float32Array {
  return new Float32Array(bytes.slice().buffer);
}
