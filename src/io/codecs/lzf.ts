import { allocate } from "../../core/dtype.js";
import { corrupt } from "../faults.js";

/** The largest compression ratio: three bytes unpack to at most 264. */
const LZF_RATIO = 88;

/** Unpacks LZF, a series of literal runs and copies of earlier output, to exactly `size` bytes. */
export function unpackLzf(packed: Uint8Array, size: number): Uint8Array {
  const damaged = (): Error => corrupt("the compressed points are damaged");
  if (size > packed.length * LZF_RATIO) throw damaged();
  const output = allocate("uint8", size);
  let from = 0;
  let to = 0;
  while (from < packed.length && to < size) {
    const control = packed[from++];
    if (control < 32) {
      for (const end = to + control + 1; to < end;) output[to++] = packed[from++];
      continue;
    }
    const length = 2 + (control >> 5) + (control >> 5 === 7 ? packed[from++] : 0);
    let earlier = to - 1 - ((control & 31) << 8) - packed[from++];
    if (!(earlier >= 0)) throw damaged();
    for (const end = to + length; to < end;) output[to++] = output[earlier++];
  }
  if (from !== packed.length || to !== size) throw damaged();
  return output;
}
