// The passes of one round of thinning, as `../rounds.ts` describes it. A task takes some bands.
import { TILE_SIDE } from "./layout";
import { rowAt } from "./levels";
import { leftOf, rightOf, simplePixels, simpleVoxels, withTwoNeighbours } from "./simple";
import { bandsPerTask, depth, earlierStates, height, isUnfinished, level } from "./uniforms";
import { levelBits, planeBytes, rowBytes, rowParity, sliceBytes, sliceParity } from "./uniforms";
import { tileRowBytes, tileSliceBytes, tileStates } from "./uniforms";

/** The bits of a tile's state: a surface pixel waits for its level; there are candidates; it is looked at. */
const WAITS: u32 = 1;
const CHANGES: u32 = 2;
const DUE: u32 = 4;

// @inline
function bandsPerSlice(): u32 {
  return (height + TILE_SIDE - 1) / TILE_SIDE;
}

// @inline
function endOfBands(task: u32): u32 {
  return min((task + 1) * bandsPerTask, bandsPerSlice() * ((depth + TILE_SIDE - 1) / TILE_SIDE));
}

/** A tile need be looked at only if it waits, or if it or a neighbour has just changed. */
// @inline
function isDue(state: usize): bool {
  let around: u32 = 0;
  for (let z = state - tileSliceBytes; z <= state + tileSliceBytes; z += tileSliceBytes) {
    around |= load<u32>(z - tileRowBytes - 1) | load<u32>(z - 1) | load<u32>(z + tileRowBytes - 1);
  }
  return ((around & (0x010101 * CHANGES)) | (load<u8>(state) & WAITS)) != 0;
}

/** The pixels whose level is above that of the round. */
// @inline
function tooDeep(at: usize): v128 {
  let above = i32x4.splat(0);
  if (level >> levelBits != 0) return above;
  // No pixel can be above the level in the low bits where that has only ones.
  for (let bit = ctz(~level); bit < levelBits; bit++) {
    const bits = v128.load(at + (2 + bit) * planeBytes);
    if ((level >> bit) & 1) above = v128.and(above, bits);
    else above = v128.or(above, bits);
  }
  return above;
}

// @inline
function simpleAt(at: usize, isVolume: bool): v128 {
  return isVolume ? simpleVoxels(at) : simplePixels(at);
}

/** Writes the candidates of one vector, and returns what they add to the tile's state. */
// @inline
function markVector(at: usize, isVolume: bool): u32 {
  const own = v128.load(at);
  if (!v128.any_true(own)) return 0;
  let inner = v128.and(v128.load(at - rowBytes), v128.load(at + rowBytes));
  inner = v128.and(inner, v128.and(leftOf(at), rightOf(at)));
  if (isVolume)
    inner = v128.and(inner, v128.and(v128.load(at - sliceBytes), v128.load(at + sliceBytes)));
  const surface = v128.andnot(own, inner);
  const waiting = v128.and(surface, tooDeep(at));
  let candidates = v128.xor(surface, waiting);
  // An image's tests cost less than a branch that is predicted wrongly.
  if (!isVolume || v128.any_true(candidates)) {
    candidates = v128.and(candidates, simpleAt(at, isVolume));
    if (!isVolume || v128.any_true(candidates))
      candidates = v128.and(candidates, withTwoNeighbours(at, isVolume));
  }
  v128.store(at + planeBytes, candidates);
  return u32(v128.any_true(waiting)) * WAITS + u32(v128.any_true(candidates)) * CHANGES;
}

// @inline
function markRow(row: usize, states: usize, isVolume: bool): void {
  const end = row + rowBytes;
  for (let at = row; at < end; at += 16, states++) {
    const state: u32 = load<u8>(states);
    if (state != 0) store<u8>(states, state | markVector(at, isVolume));
  }
}

export function markCandidates(task: u32): void {
  let found: u32 = 0;
  for (let band = task * bandsPerTask; band < endOfBands(task); band++) {
    const tileZ = band / bandsPerSlice();
    const tileY = band % bandsPerSlice();
    const first = tileZ * tileSliceBytes + tileY * tileRowBytes;
    const end = first + rowBytes / 16;
    let due: u32 = 0;
    for (let tile = first; tile < end; tile++) {
      store<u8>(tileStates + tile, isDue(earlierStates + tile) ? DUE : 0);
      due |= load<u8>(tileStates + tile);
    }
    if (due == 0) continue;
    for (let z = tileZ * TILE_SIDE; z < min((tileZ + 1) * TILE_SIDE, depth); z++) {
      for (let y = tileY * TILE_SIDE; y < min((tileY + 1) * TILE_SIDE, height); y++) {
        if (depth > 1) markRow(rowAt(z, y), tileStates + first, true);
        else markRow(rowAt(z, y), tileStates + first, false);
      }
    }
    for (let tile = first; tile < end; tile++) found |= load<u8>(tileStates + tile);
  }
  if ((found & (WAITS | CHANGES)) != 0) store<u8>(isUnfinished, 1);
}

/** Removes those candidates of a row, among the `lanes` of each vector, that are still simple. */
// @inline
function removeFromRow(row: usize, states: usize, lanes: v128, isVolume: bool): void {
  // A vector is stored only after the next has been tested, whose unaligned loads would wait for it.
  let pendingAt = row;
  let pending = v128.load(row);
  const end = row + rowBytes;
  for (let at = row; at < end; at += 16, states++) {
    if ((load<u8>(states) & CHANGES) == 0) continue;
    const own = v128.load(at);
    const candidates = v128.and(v128.and(v128.load(at + planeBytes), lanes), own);
    if (isVolume && !v128.any_true(candidates)) continue;
    const kept = v128.andnot(own, v128.and(candidates, simpleAt(at, isVolume)));
    v128.store(pendingAt, pending);
    pendingAt = at;
    pending = kept;
  }
  v128.store(pendingAt, pending);
}

/** Takes the two subfields of the rows with the given parities. No such row touches another. */
export function removeCandidates(task: u32): void {
  for (let band = task * bandsPerTask; band < endOfBands(task); band++) {
    const tileZ = band / bandsPerSlice();
    const tileY = band % bandsPerSlice();
    const states = tileStates + tileZ * tileSliceBytes + tileY * tileRowBytes;
    let any: u32 = 0;
    for (let tile: u32 = 0; tile < rowBytes / 16; tile++) any |= load<u8>(states + tile);
    if ((any & CHANGES) == 0) continue;
    const endZ = min((tileZ + 1) * TILE_SIDE, depth);
    const endY = min((tileY + 1) * TILE_SIDE, height);
    for (let parity: u32 = 0; parity < 2; parity++) {
      const lanes = i32x4.splat(0x55555555 << parity);
      for (let z = tileZ * TILE_SIDE + sliceParity; z < endZ; z += 2) {
        for (let y = tileY * TILE_SIDE + rowParity; y < endY; y += 2) {
          if (depth > 1) removeFromRow(rowAt(z, y), states, lanes, true);
          else removeFromRow(rowAt(z, y), states, lanes, false);
        }
      }
    }
  }
}
