// What both kinds of surface share: the edges that are cut, their numbers, and their vertices.
// Edges are numbered row by row, and within a row axis by axis, as in Flying Edges.
import { setU32, u32At } from "../../cpu/kernels/access";
import { CASE_BYTES, SMOOTHING_BITS } from "./layout";
import { cases, cuts, depth, height, positions, rowStarts, rowsPerTask } from "./uniforms";
import { rowWords, spacingX, spacingY, spacingZ, unsmoothed, width } from "./uniforms";

// @inline
export function endOfRows(task: u32): u32 {
  return min((task + 1) * rowsPerTask, depth * height);
}

// @inline
export function cutsOf(row: u32, axis: u32): usize {
  return cuts + 4 * rowWords * (3 * row + axis);
}

/** The bits of a row's word that stand for the first `count` voxels. */
// @inline
export function firstVoxels(word: u32, count: u32): u32 {
  return u32((u64(1) << u64(min(max(i32(count - 32 * word), 0), 32))) - 1);
}

/** Stores a word of each axis, and returns the number of cuts in each as a lane. */
// @inline
export function storeCuts(row: u32, word: u32, x: u32, y: u32, z: u32): v128 {
  setU32(cutsOf(row, 0), word, x);
  setU32(cutsOf(row, 1), word, y);
  setU32(cutsOf(row, 2), word, z);
  return i32x4(popcnt(x), popcnt(y), popcnt(z), 0);
}

// @inline
export function hasCubes(row: u32): bool {
  return row % height < height - 1 && row < (depth - 1) * height;
}

/** The cubes that have a cut edge. The seven edges that are tested join all corners. */
// @inline
export function cutCubes(row: u32, word: u32): u32 {
  const near = u32At(cutsOf(row, 0), word) | u32At(cutsOf(row + 1, 0), word);
  const far = u32At(cutsOf(row + height, 0), word) | u32At(cutsOf(row + height + 1, 0), word);
  const across = u32At(cutsOf(row, 1), word) | u32At(cutsOf(row + height, 1), word);
  return (near | far | across | u32At(cutsOf(row, 2), word)) & firstVoxels(word, width - 1);
}

// @inline
export function trianglesIn(cubeCase: u32): u32 {
  return load<u8>(cases + CASE_BYTES * cubeCase, CASE_BYTES - 1);
}

/** Turns the rows' counts into first numbers, and writes the two totals as float64. */
export function numberRows(totals: usize): void {
  let edges: u64 = 0;
  let triangles: u64 = 0;
  for (let at: u32 = 0; at < 4 * depth * height; at++) {
    const count = u32At(rowStarts, at);
    setU32(rowStarts, at, u32((at & 3) == 3 ? triangles : edges));
    if ((at & 3) == 3) triangles += count;
    else edges += count;
  }
  store<f64>(totals, f64(edges));
  store<f64>(totals, f64(triangles), 8);
}

// A thread's scratch has the numbers of a cube's twelve edges, and then the next number of each.
const NEXT: usize = 48;

// @inline
export function startNumbering(row: u32, edges: usize): void {
  const near = rowStarts + 16 * row;
  const far = near + 16 * height;
  const x = i32x4(load<u32>(near), load<u32>(near, 16), load<u32>(far), load<u32>(far, 16));
  v128.store(edges, x, NEXT);
  const y = i32x4.shuffle(v128.load(near), v128.load(far), 1, 1, 5, 5);
  v128.store(edges, y, NEXT + 16);
  v128.store(edges, i32x4.shuffle(v128.load(near), v128.load(near, 16), 2, 2, 6, 6), NEXT + 32);
}

/** For edges across x. Those on the cube's high side are counted with the next cube, which has them too. */
// @inline
function numberAcross(edges: usize, isCut: v128): void {
  const next = v128.load(edges, NEXT);
  v128.store(edges, i32x4.sub(next, i64x2.shl(isCut, 32)));
  v128.store(edges, i32x4.sub(next, i32x4.shuffle(isCut, isCut, 0, 0, 2, 2)), NEXT);
}

/** Numbers the edges of a row's next cut cube, whose corners 0 to 3 and 4 to 7 have these keys. */
// @inline
export function numberEdges(edges: usize, near: v128, far: v128): void {
  const x = i32x4.ne(i32x4.shuffle(near, far, 0, 2, 4, 6), i32x4.shuffle(near, far, 1, 3, 5, 7));
  const y = i32x4.ne(i32x4.shuffle(near, far, 0, 1, 4, 5), i32x4.shuffle(near, far, 2, 3, 6, 7));
  const next = v128.load(edges, NEXT);
  v128.store(edges, next);
  v128.store(edges, i32x4.sub(next, x), NEXT);
  numberAcross(edges + 16, y);
  numberAcross(edges + 32, i32x4.ne(near, far));
}

/** Stores the first three lanes. */
// @inline
export function storeXyz(to: usize, vector: v128): void {
  v128.store64_lane(to, vector, 0);
  v128.store32_lane(to, vector, 2, 8);
}

/** `place` is in voxels. `outward` is the edge's axis from 1, and negative if its high end is inside. */
// @inline
export function storeVertex(vertex: u32, place: v128, outward: i32): void {
  if (unsmoothed) {
    const parts = f32x4.floor(f32x4.mul(place, f32x4.splat(f32(1 << SMOOTHING_BITS))));
    const whole = i32x4.trunc_sat_f32x4_s(parts);
    v128.store(unsmoothed + 16 * vertex, i32x4.replace_lane(whole, 3, outward));
  } else {
    storeXyz(positions + 12 * vertex, f32x4.mul(place, f32x4(spacingX, spacingY, spacingZ, 0)));
  }
}

/** All bits are set in the lane of this axis. */
// @inline
export function laneOf(axis: u32): v128 {
  return i32x4.eq(i32x4.splat(axis), i32x4(0, 1, 2, 3));
}
