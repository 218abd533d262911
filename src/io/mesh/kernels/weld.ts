import { copyBytes, setU32, u32At } from "../../../cpu/kernels/access";
import { areDoubles, indices, positions, vertexCount } from "./uniforms";
import { coordinateOf } from "./vertices";

const NONE = u32.MAX_VALUE;
/** An odd number near 2⁶⁴ over the golden ratio. */
const SPREADER: u64 = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;

/** Adding 0 gives both zeros one pattern. */
// @inline
function mixedWith(hash: u64, coordinate: f64): u64 {
  const product = (hash ^ reinterpret<u64>(coordinate + 0)) * SPREADER;
  return product ^ (product >> 32);
}

/**
 * Moves the distinct vertices to the front, in order of first use, and writes each corner's index. Returns
 * their number, or -1 if one is not finite. `table` has a power of two of words, more than there are corners.
 */
export function weldVertices(table: usize, tableWords: u32): i32 {
  const bytes: usize = areDoubles ? 24 : 12;
  let count: u32 = 0;
  memory.fill(table, 0xff, 4 * tableWords);
  for (let corner: u32 = 0; corner < vertexCount; corner++) {
    const x = coordinateOf(corner, 0);
    const y = coordinateOf(corner, 1);
    const z = coordinateOf(corner, 2);
    if (0 * x + 0 * y + 0 * z != 0) return -1;
    let place = u32(mixedWith(mixedWith(mixedWith(mixedWith(0, x), y), z), 0)) & (tableWords - 1);
    let vertex = u32At(table, place);
    while (
      vertex != NONE &&
      (coordinateOf(vertex, 0) != x || coordinateOf(vertex, 1) != y || coordinateOf(vertex, 2) != z)
    ) {
      place = (place + 1) & (tableWords - 1);
      vertex = u32At(table, place);
    }
    if (vertex == NONE) {
      vertex = count++;
      setU32(table, place, vertex);
      copyBytes(positions + bytes * vertex, positions + bytes * corner, bytes);
    }
    setU32(indices, corner, vertex);
  }
  return count;
}
