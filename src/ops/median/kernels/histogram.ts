// Huang's median: a histogram of ranks slides along each row, and the median moves on from the last
// pixel's. A key of one or two bytes is its own rank.
import { setU32, u32At } from "../../../cpu/kernels/access";
import { greatestKey, valueOfKey } from "./keys";
import { BLOCK_SHIFT } from "./layout";
import { rankKeys } from "./ranks";
import { pitch, tileDepth, tileHeight, width } from "./uniforms";
import { windowDepth, windowHeight, windowWidth } from "./uniforms";

const BLOCK: u32 = 1 << BLOCK_SHIFT;

// @inline
function rankAt<T>(key: usize): u32 {
  if (sizeof<T>() >= 4) return load<u32>(key);
  else return <i32>load<T>(key) + <i32>greatestKey<T>() + 1;
}

// @inline
function sliceBytes(): u32 {
  return (tileHeight + windowHeight - 1) * pitch;
}

/** Adds `change` to the counts of a window's column, and returns how many of it are below `median`. */
// @inline
function countColumn<T>(
  column: usize,
  change: i32,
  median: u32,
  counts: usize,
  blocks: usize,
): u32 {
  const step = pitch;
  let below: u32 = 0;
  for (let z = windowDepth; z > 0; z--, column += sliceBytes()) {
    for (let key = column, end = column + windowHeight * step; key < end; key += step) {
      const rank = rankAt<T>(key);
      setU32(counts, rank, u32At(counts, rank) + change);
      setU32(blocks, rank >> BLOCK_SHIFT, u32At(blocks, rank >> BLOCK_SHIFT) + change);
      below += u32(rank < median);
    }
  }
  return below;
}

/** The counts are 0 before and after. No pixel has the rank `nan` unless it is NaN. */
function filterRow<T>(keys: usize, results: usize, distinct: usize, nan: u32, counts: usize): void {
  const blocks = counts + 4 * (nan + 1);
  const span = (windowWidth - 1) * sizeof<T>();
  const centre = (windowDepth >> 1) * sliceBytes() + (windowHeight >> 1) * pitch + span / 2;
  const pixels = windowDepth * windowHeight * windowWidth;
  let median: u32 = 0;
  let below: u32 = 0;
  for (let at: usize = 0; at < span; at += sizeof<T>())
    countColumn<T>(keys + at, 1, 0, counts, blocks);
  for (let x = width; x > 0; x--, keys += sizeof<T>(), results += sizeof<T>()) {
    below += countColumn<T>(keys + span, 1, median, counts, blocks);
    let rank = nan;
    if (rankAt<T>(keys + centre) != nan) {
      const wanted = (pixels - u32At(counts, nan)) >> 1;
      while (below > wanted) {
        if (median % BLOCK != 0) below -= u32At(counts, --median);
        else below -= u32At(blocks, (median -= BLOCK) >> BLOCK_SHIFT);
      }
      while (below + u32At(counts, median) <= wanted) {
        const inBlock = u32At(blocks, median >> BLOCK_SHIFT);
        const skipsBlock = median % BLOCK == 0 && below + inBlock <= wanted;
        below += skipsBlock ? inBlock : u32At(counts, median);
        median += skipsBlock ? BLOCK : 1;
      }
      rank = median;
    }
    const key =
      sizeof<T>() >= 4 ? load<T>(distinct + rank * sizeof<T>()) : (<T>rank) ^ ~greatestKey<T>();
    store<T>(results, valueOfKey<T>(key));
    below -= countColumn<T>(keys, -1, median, counts, blocks);
  }
  for (let at: usize = 0; at < span; at += sizeof<T>())
    countColumn<T>(keys + at, -1, 0, counts, blocks);
}

export function filterByHistogram<T>(
  keys: usize,
  results: usize,
  scratch: usize,
  hasNan: bool,
): void {
  let nan: u32 = sizeof<T>() == 1 ? 256 : 65536;
  let counts = scratch;
  if (sizeof<T>() >= 4) {
    const count = ((tileDepth + windowDepth - 1) * sliceBytes()) / <u32>sizeof<T>();
    const distinct = rankKeys<T>(keys, count, scratch);
    const endsInNan = hasNan && load<T>(scratch + (distinct - 1) * sizeof<T>()) == greatestKey<T>();
    nan = distinct - u32(endsInNan);
    counts += distinct * sizeof<T>();
  }
  memory.fill(counts, 0, 4 * (nan + (nan >> BLOCK_SHIFT) + 2));
  for (let z: u32 = 0; z < tileDepth; z++) {
    for (let y: u32 = 0; y < tileHeight; y++, results += width * sizeof<T>()) {
      filterRow<T>(keys + z * sliceBytes() + y * pitch, results, scratch, nan, counts);
    }
  }
}
