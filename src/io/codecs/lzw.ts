import { corrupt } from "../faults.js";

const CLEAR = 256;
const END = 257;
const CODES = 4096;

/**
 * Unpacks TIFF's LZW into at most `size` bytes. Every string of the table is a range of earlier
 * output, so damaged codes cannot form a loop, as they can in geotiff's decoder.
 */
export function unpackLzw(packed: Uint8Array, size: number): Uint8Array {
  const output = new Uint8Array(size);
  const starts = new Uint32Array(CODES);
  const lengths = new Uint16Array(CODES);
  let [from, to, window, held, bits, next] = [0, 0, 0, 0, 9, END + 1];
  while (to < size) {
    for (; held < bits && from < packed.length; held += 8) window = (window << 8) | packed[from++];
    if (held < bits) break;
    held -= bits;
    const code = (window >>> held) & ((1 << bits) - 1);
    if (code === END) break;
    if (code === CLEAR) {
      bits = 9;
      next = END + 1;
      continue;
    }
    if (code >= next) throw corrupt("the LZW data is damaged");
    const start = to;
    if (code < CLEAR) output[to++] = code;
    else {
      const end = Math.min(to + lengths[code], size);
      for (let earlier = starts[code]; to < end;) output[to++] = output[earlier++];
    }
    // The new string is this one and the first byte of the next, which will follow it.
    if (next < CODES) {
      starts[next] = start;
      lengths[next++] = to - start + 1;
      if (next === 1 << bits && bits < 12) bits++;
    }
  }
  return output.subarray(0, to);
}
