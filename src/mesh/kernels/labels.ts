// Marching cubes for all labels at once. A cut edge has a vertex for the label at each of its ends.
// Each task counts what it has of each label, and then writes that straight to its place.
import { setU32, u32At } from "../../cpu/kernels/access";
import { CellType } from "../../cpu/kernels/cell-type";
import { cellShift, cellType } from "../../cpu/kernels/pack";
import { cutCubes, cutsOf, endOfRows, firstVoxels, hasCubes, laneOf, numberEdges } from "./cuts";
import { startNumbering, storeCuts, storeVertex, trianglesIn } from "./cuts";
import { CASE_BYTES } from "./layout";
import { cases, cursors, depth, edgeVertices, height, indices, keyCount, keys } from "./uniforms";
import { rowsPerTask, rowStarts, rowWords, triangleOffsets, vertexOffsets } from "./uniforms";
import { width } from "./uniforms";
import { valueAt } from "./values";

// @inline
function keysOf(row: u32): usize {
  return keys + 4 * width * row;
}

// @inline
function fourKeysAt(from: usize): v128 {
  if (cellShift == 2) return v128.load(from);
  if (cellShift == 1) return v128.load16x4_u(from);
  return i32x4.extend_low_i16x8_u(v128.load8x8_u(from));
}

/** The slot holds rows of the grid as it was given. The slices and rows of the margin are zero already. */
export function storeKeys(task: u32, slot: usize): void {
  const columns = width - 2;
  const rows = height - 2;
  const end = min((task + 1) * rowsPerTask, (depth - 2) * rows);
  const isPlain = cellType <= CellType.Uint32;
  for (let row = task * rowsPerTask; row < end; row++, slot += columns << cellShift) {
    const to = keysOf((row / rows + 1) * height + (row % rows) + 1) + 4;
    let x: u32 = 0;
    for (; isPlain && x + 4 <= columns; x += 4) {
      v128.store(to + 4 * x, fourKeysAt(slot + (x << cellShift)));
    }
    for (; x < columns; x++) {
      const plain = i32x4.extract_lane(fourKeysAt(slot + (x << cellShift)), 0);
      setU32(to, x, isPlain ? plain : u32(valueAt(slot, x)));
    }
    store<u32>(to - 4, 0);
    setU32(to, columns, 0);
  }
}

/** A bit for each of 16 keys that differs from the one `step` bytes on. */
// @inline
function unequalBits(at: usize, step: usize): u32 {
  const other = at + step;
  const a = i32x4.eq(v128.load(at), v128.load(other));
  const b = i32x4.eq(v128.load(at, 16), v128.load(other, 16));
  const c = i32x4.eq(v128.load(at, 32), v128.load(other, 32));
  const d = i32x4.eq(v128.load(at, 48), v128.load(other, 48));
  const equal = i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d));
  return i8x16.bitmask(equal) ^ 0xffff;
}

// @inline
function cutsAt(at: usize, step: usize): u32 {
  return unequalBits(at, step) | (unequalBits(at + 64, step) << 16);
}

// @inline
function stepAlong(axis: u32): usize {
  return 4 * (axis == 0 ? 1 : axis == 1 ? width : width * height);
}

/** Adds to a cursor, and returns what it was. */
// @inline
function advance(cursor: usize, count: u32): u32 {
  const before = load<u32>(cursor);
  store<u32>(cursor, before + count);
  return before;
}

/** The keys of four corners of a cube, in two rows. */
// @inline
function cornersAt(at: usize, rowBytes: usize): v128 {
  return v128.load64_lane(at + rowBytes, v128.load64_zero(at), 1);
}

// @inline
function caseOf(near: v128, far: v128, key: u32): u32 {
  const wanted = i32x4.splat(key);
  return i16x8.bitmask(i16x8.narrow_i32x4_s(i32x4.eq(near, wanted), i32x4.eq(far, wanted)));
}

/** Where a thread's scratch has the keys of a cube's corners. */
const CORNERS: usize = 96;

/** Stores the corners' keys, and returns those that are not background. */
// @inline
function labelledCorners(scratch: usize, near: v128, far: v128): u32 {
  v128.store(scratch, near, CORNERS);
  v128.store(scratch, far, CORNERS + 16);
  return caseOf(near, far, 0) ^ 0xff;
}

export function findLabelCuts(task: u32): void {
  const rowBytes = stepAlong(1);
  const sliceBytes = stepAlong(2);
  for (let row = task * rowsPerTask; row < endOfRows(task); row++) {
    let counts = i32x4.splat(0);
    // The last row, column and slice are background, and so are all voxels that their edges lead to.
    const voxels = hasCubes(row) ? width - 1 : 0;
    for (let word: u32 = 0; word < rowWords; word++) {
      const valid = firstVoxels(word, voxels);
      const at = keysOf(row) + 128 * word;
      const x = valid ? cutsAt(at, 4) & valid : 0;
      const y = valid ? cutsAt(at, rowBytes) & valid : 0;
      const z = valid ? cutsAt(at, sliceBytes) & valid : 0;
      counts = i32x4.add(counts, storeCuts(row, word, x, y, z));
    }
    v128.store(rowStarts + 16 * row, counts);
  }
}

/** Each cut edge is one of the three that start at some cube's first corner. */
export function countLabels(task: u32, _slot: usize, scratch: usize): void {
  const own = cursors + 8 * keyCount * task;
  const rowBytes = stepAlong(1);
  const sliceBytes = stepAlong(2);
  memory.fill(own, 0, 8 * keyCount);
  for (let row = task * rowsPerTask; row < endOfRows(task); row++) {
    if (!hasCubes(row)) continue;
    for (let word: u32 = 0; word < rowWords; word++) {
      const first = keysOf(row) + 128 * word;
      for (let cubes = cutCubes(row, word); cubes; cubes &= cubes - 1) {
        const at = first + 4 * ctz(cubes);
        const near = cornersAt(at, rowBytes);
        const far = cornersAt(at + sliceBytes, rowBytes);
        for (let left = labelledCorners(scratch, near, far); left;) {
          const key = u32At(scratch + CORNERS, ctz(left));
          const cubeCase = caseOf(near, far, key);
          const vertices = popcnt((cubeCase ^ (0 - (cubeCase & 1))) & 0b10110);
          advance(own + 8 * key, vertices);
          advance(own + 8 * key + 4, trianglesIn(cubeCase));
          left &= ~cubeCase;
        }
      }
    }
  }
}

/** Turns the counts into first numbers, and writes the two totals as float64. */
export function numberLabels(tasks: u32, totals: usize): void {
  let vertices: u64 = 0;
  let triangles: u64 = 0;
  for (let key: u32 = 0; key <= keyCount; key++) {
    setU32(vertexOffsets, key, u32(vertices));
    setU32(triangleOffsets, key, u32(triangles));
    for (let task: u32 = 0; task < tasks && key < keyCount; task++) {
      const cursor = cursors + 8 * (keyCount * task + key);
      const counts = load<u64>(cursor);
      store<u64>(cursor, (vertices & 0xffffffff) | (triangles << 32));
      vertices += counts & 0xffffffff;
      triangles += counts >> 32;
    }
  }
  store<f64>(totals, f64(vertices));
  store<f64>(totals, f64(triangles), 8);
}

// @inline
function addVertex(own: usize, key: u32, end: u32, place: v128, outward: i32): void {
  const vertex = advance(own + 8 * key, 1);
  setU32(edgeVertices, end, vertex);
  storeVertex(vertex, place, outward);
}

export function writeLabelVertices(task: u32): void {
  const own = cursors + 8 * keyCount * task;
  for (let row = task * rowsPerTask; row < endOfRows(task); row++) {
    const start = f32x4(-1, f32(row % height) - 1, f32(row / height) - 1, 0);
    let edge = u32At(rowStarts, 4 * row);
    for (let axis: u32 = 0; axis < 3; axis++) {
      const middle = f32x4.add(start, v128.and(f32x4.splat(0.5), laneOf(axis)));
      const step = stepAlong(axis);
      for (let word: u32 = 0; word < rowWords; word++) {
        for (let cut = u32At(cutsOf(row, axis), word); cut; cut &= cut - 1, edge++) {
          const x: u32 = 32 * word + ctz(cut);
          const place = f32x4.add(middle, f32x4(f32(i32(x)), 0, 0, 0));
          const low = u32At(keysOf(row), x);
          const high = u32At(keysOf(row) + step, x);
          // Most edges have one label, and which end that is cannot be predicted.
          const side = u32(low == 0);
          addVertex(
            own,
            select(high, low, side),
            2 * edge + side,
            place,
            (1 - 2 * side) * (axis + 1),
          );
          if (min(low, high)) addVertex(own, high, 2 * edge + 1, place, -1 - axis);
        }
      }
    }
  }
}

// @inline
function vertexOf(ends: usize, edges: usize, code: u32): u32 {
  return u32At(ends, 2 * u32At(edges, code >> 1) + (code & 1));
}

export function writeLabelTriangles(task: u32, _slot: usize, scratch: usize): void {
  const own = cursors + 8 * keyCount * task;
  // An exported variable is read again after every store, and a local one is not.
  const ends = edgeVertices;
  const table = cases;
  const corners = indices;
  const rowBytes = stepAlong(1);
  const sliceBytes = stepAlong(2);
  for (let row = task * rowsPerTask; row < endOfRows(task); row++) {
    if (!hasCubes(row)) continue;
    startNumbering(row, scratch);
    for (let word: u32 = 0; word < rowWords; word++) {
      const first = keysOf(row) + 128 * word;
      for (let cubes = cutCubes(row, word); cubes; cubes &= cubes - 1) {
        const at = first + 4 * ctz(cubes);
        const near = cornersAt(at, rowBytes);
        const far = cornersAt(at + sliceBytes, rowBytes);
        numberEdges(scratch, near, far);
        for (let left = labelledCorners(scratch, near, far); left;) {
          const key = u32At(scratch + CORNERS, ctz(left));
          const cubeCase = caseOf(near, far, key);
          let codes = table + CASE_BYTES * cubeCase;
          const count = u32(load<u8>(codes, CASE_BYTES - 1));
          let to = corners + 12 * advance(own + 8 * key + 4, count);
          for (const end = to + 12 * count; to < end; to += 12, codes += 3) {
            store<u32>(to, vertexOf(ends, scratch, load<u8>(codes)));
            store<u32>(to, vertexOf(ends, scratch, load<u8>(codes, 1)), 4);
            store<u32>(to, vertexOf(ends, scratch, load<u8>(codes, 2)), 8);
          }
          left &= ~cubeCase;
        }
      }
    }
  }
}
