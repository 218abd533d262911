import type * as Pako from "pako";
// pako's main module would bring its compressor into every bundle. This path is not documented, so
// package.json pins pako's exact version.
// @ts-expect-error: this module has no types.
import inflating from "pako/lib/inflate.js";
import { allocate } from "../../core/dtype.js";
import { corrupt } from "../faults.js";

/** Inflates a zlib stream, or bare Deflate data if `raw` is set, and stops after `size` bytes. */
export function unpackDeflate(
  pieces: readonly Uint8Array[],
  size: number,
  raw = false,
): Uint8Array {
  const { Inflate }: Pick<typeof Pako, "Inflate"> = inflating;
  const output = allocate("uint8", size);
  const inflater = new Inflate({ raw, chunkSize: Math.min(size + 1, 1 << 16) });
  const full = new Error("the output is full");
  let length = 0;
  inflater.onData = (data) => {
    const chunk = data as Uint8Array;
    output.set(chunk.subarray(0, size - length), length);
    length += chunk.length;
    // The inflater has no other way to stop in the middle of a piece.
    if (length > size) throw full;
  };
  const flush = 2;
  try {
    for (const piece of pieces) inflater.push(piece, flush);
  } catch (error) {
    if (error === full) return output;
    throw error;
  }
  if (inflater.err) throw corrupt(`the compressed data is damaged (${inflater.msg})`);
  return output.subarray(0, length);
}
