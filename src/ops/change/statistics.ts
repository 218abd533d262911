// The figures that summarise a change, found without sorting its distances.

const HALF_BITS = 16;
const SIGN = 0x80000000;

/** Maps the bits of a float32 to an unsigned number in the same order. */
function keyOf(bits: number): number {
  return (bits ^ ((bits >> 31) | SIGN)) >>> 0;
}

/** The bin that holds the item of this rank, and that item's rank within it. */
function binOf(counts: Uint32Array, rank: number): [bin: number, rank: number] {
  let bin = 0;
  for (; rank >= counts[bin]; bin++) rank -= counts[bin];
  return [bin, rank];
}

/** The finite value of this rank, found by counting the high halves of the keys and then the low ones. */
function valueOfRank(values: Float32Array, rank: number): number {
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  const counts = new Uint32Array(2 ** HALF_BITS);
  for (let at = 0; at < bits.length; at++) {
    if (Number.isFinite(values[at])) counts[keyOf(bits[at]) >>> HALF_BITS]++;
  }
  const [high, rest] = binOf(counts, rank);
  counts.fill(0);
  for (let at = 0; at < bits.length; at++) {
    const key = keyOf(bits[at]);
    if (key >>> HALF_BITS === high) counts[key & (counts.length - 1)]++;
  }
  const key = high * counts.length + binOf(counts, rest)[0];
  return new Float32Array(Uint32Array.of(key >= SIGN ? key - SIGN : ~key).buffer)[0];
}

/** Of the finite values. With an even count, the median is the upper of the two middle ones. */
export function finiteStatistics(values: Float32Array): {
  count: number;
  min: number;
  median: number;
  max: number;
} {
  let count = 0;
  let min = Infinity;
  let max = -Infinity;
  for (let at = 0; at < values.length; at++) {
    if (!Number.isFinite(values[at])) continue;
    count++;
    min = Math.min(min, values[at]);
    max = Math.max(max, values[at]);
  }
  return { count, min, median: count > 0 ? valueOfRank(values, count >> 1) : NaN, max };
}

export function countNaN(values: Float32Array): number {
  let count = 0;
  for (let at = 0; at < values.length; at++) count += Number(Number.isNaN(values[at]));
  return count;
}
