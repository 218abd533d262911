// Marching cubes on a bit for each voxel. Only the ends of cut edges are read as values.
import { setU32, u32At } from "../../cpu/kernels/access";
import { cellShift, packForeground } from "../../cpu/kernels/pack";
import { cutCubes, cutsOf, endOfRows, firstVoxels, hasCubes, laneOf, numberEdges } from "./cuts";
import { startNumbering, storeCuts, storeVertex, trianglesIn } from "./cuts";
import { CASE_BYTES, EDGE_MARGIN, EDGE_PARTS } from "./layout";
import { cases, depth, height, indices, insideBits, level, margin, rowsPerTask } from "./uniforms";
import { rowStarts, rowWords, values, width } from "./uniforms";
import { valueAt } from "./values";

// @inline
function bitsOf(row: u32): usize {
  return insideBits + 4 * rowWords * row;
}

/** A task has rows of the grid as it was given. The rows of the margin are zero already. */
export function packRows(task: u32, _slot: usize, scratch: usize): void {
  const columns = width - 2 * margin;
  const rows = height - 2 * margin;
  const end = min((task + 1) * rowsPerTask, (depth - 2 * margin) * rows);
  for (let row = task * rowsPerTask; row < end; row++) {
    setU32(scratch, 0, 0);
    setU32(scratch, rowWords, 0);
    packForeground(values + ((row * columns) << cellShift), columns, scratch + 4);
    const to = bitsOf((row / rows + margin) * height + (row % rows) + margin);
    for (let word: u32 = 0; word < rowWords; word++) {
      setU32(to, word, u32(load<u64>(scratch + 4 * word) >> u64(32 - margin)));
    }
  }
}

/** The bits of a word and of the next, in two rows that follow each other. */
// @inline
function twoRows(row: u32, word: u32): v128 {
  return i64x2(load<i64>(bitsOf(row) + 4 * word), load<i64>(bitsOf(row + 1) + 4 * word));
}

/** The lanes are all ones for the corners that are inside, among the four in two rows. */
// @inline
function cornersIn(rows: v128, bit: u32): v128 {
  const moved = i64x2.shr_u(rows, bit);
  const wanted = i32x4(1, 2, 1, 2);
  return i32x4.eq(v128.and(i32x4.shuffle(moved, moved, 0, 0, 2, 2), wanted), wanted);
}

// @inline
function caseOf(near: v128, far: v128): u32 {
  return i16x8.bitmask(i16x8.narrow_i32x4_s(near, far));
}

export function countIsosurface(task: u32): void {
  for (let row = task * rowsPerTask; row < endOfRows(task); row++) {
    // At the grid's end a row is compared with itself, which cuts nothing.
    const above = row % height < height - 1 ? row + 1 : row;
    const behind = row < (depth - 1) * height ? row + height : row;
    const hasOwnCubes = hasCubes(row);
    let counts = i32x4.splat(0);
    let triangles: u32 = 0;
    for (let word: u32 = 0; word < rowWords; word++) {
      const wide = load<u64>(bitsOf(row) + 4 * word);
      const own = u32(wide);
      const x = (own ^ u32(wide >> 1)) & firstVoxels(word, width - 1);
      const y = own ^ u32At(bitsOf(above), word);
      counts = i32x4.add(counts, storeCuts(row, word, x, y, own ^ u32At(bitsOf(behind), word)));
      if (!hasOwnCubes) continue;
      // Other tasks may not have stored their cuts yet, so the cut cubes are found from the bits.
      const near = twoRows(row, word);
      const far = twoRows(behind, word);
      const first = i64x2.splat(wide >> 1);
      const unequal = v128.or(v128.xor(near, i64x2.shr_u(near, 1)), v128.xor(near, first));
      const differing = v128.or(
        unequal,
        v128.or(v128.xor(far, i64x2.shr_u(far, 1)), v128.xor(far, first)),
      );
      const either = i32x4.extract_lane(differing, 0) | i32x4.extract_lane(differing, 2);
      for (let cubes = u32(either) & firstVoxels(word, width - 1); cubes; cubes &= cubes - 1) {
        triangles += trianglesIn(caseOf(cornersIn(near, ctz(cubes)), cornersIn(far, ctz(cubes))));
      }
    }
    v128.store(rowStarts + 16 * row, i32x4.replace_lane(counts, 3, triangles));
  }
}

/**
 * How far along its edge a vertex lies. Beside a value that is not finite, it is halfway. Both differences
 * are cut to the same 30 bits, so that a GPU finds the same quotient in whole numbers.
 */
// @inline
function shareBetween(low: f64, high: f64): f32 {
  const rise = abs(high - low);
  if (!(abs(low) < 1e300 && abs(high) < 1e300 && rise >= 1e-290)) return 0.5;
  const unit = reinterpret<f64>((u64(2 * 1023 + 29) - (reinterpret<u64>(rise) >> 52)) << 52);
  const parts = floor((floor(abs(level - low) * unit) * f64(EDGE_PARTS)) / floor(rise * unit));
  if (parts < f64(EDGE_MARGIN)) return f32(EDGE_MARGIN) / f32(EDGE_PARTS);
  if (parts > f64(EDGE_PARTS - EDGE_MARGIN)) return 1 - f32(EDGE_MARGIN) / f32(EDGE_PARTS);
  return f32(parts) / f32(EDGE_PARTS);
}

function writeVertices(row: u32, axis: u32): void {
  const columns = width - 2 * margin;
  const rows = height - 2 * margin;
  const y = (row % height) - margin;
  const z = row / height - margin;
  const first = (z * rows + y) * columns;
  const step = axis == 0 ? 1 : axis == 1 ? columns : columns * rows;
  // A coordinate in the low margin wraps around, and so fails these tests too.
  const isInGrid = y < rows - u32(axis == 1) && z < depth - 2 * margin - u32(axis == 2);
  const inGrid = isInGrid ? columns - u32(axis == 0) : 0;
  const start = f32x4(0, f32(i32(y)), f32(i32(z)), 0);
  const along = laneOf(axis);
  const cutWords = cutsOf(row, axis);
  let vertex = u32At(rowStarts, 4 * row + axis);
  for (let word: u32 = 0; word < rowWords; word++) {
    for (let cut = u32At(cutWords, word); cut; cut &= cut - 1) {
      const x: u32 = 32 * word + ctz(cut) - margin;
      let share: f32 = 0.5;
      if (x < inGrid) {
        share = shareBetween(valueAt(values, first + x), valueAt(values, first + x + step));
      }
      const voxel = f32x4.replace_lane(start, 0, f32(i32(x)));
      const sign = 2 * i32((u32At(bitsOf(row), word) >> ctz(cut)) & 1) - 1;
      storeVertex(
        vertex++,
        f32x4.add(voxel, v128.and(f32x4.splat(share), along)),
        sign * (axis + 1),
      );
    }
  }
}

// @inline
function writeTriangle(to: usize, edges: usize, codes: usize): void {
  store<u32>(to, u32At(edges, u32(load<u8>(codes)) >> 1));
  store<u32>(to, u32At(edges, u32(load<u8>(codes, 1)) >> 1), 4);
  store<u32>(to, u32At(edges, u32(load<u8>(codes, 2)) >> 1), 8);
}

/** A row with cubes is never the last, so the next row's first triangle is known. */
function writeTriangles(row: u32, edges: usize): void {
  let to = indices + 12 * u32At(rowStarts, 4 * row + 3);
  const rowEnd = indices + 12 * u32At(rowStarts, 4 * row + 7);
  const table = cases;
  startNumbering(row, edges);
  for (let word: u32 = 0; word < rowWords; word++) {
    const nearRows = twoRows(row, word);
    const farRows = twoRows(row + height, word);
    for (let cubes = cutCubes(row, word); cubes; cubes &= cubes - 1) {
      const near = cornersIn(nearRows, ctz(cubes));
      const far = cornersIn(farRows, ctz(cubes));
      numberEdges(edges, near, far);
      let codes = table + CASE_BYTES * caseOf(near, far);
      const end = to + 12 * u32(load<u8>(codes, CASE_BYTES - 1));
      // The count cannot be predicted, but is seldom above three. The next cube overwrites any surplus.
      if (to + 36 <= rowEnd) {
        writeTriangle(to, edges, codes);
        writeTriangle(to + 12, edges, codes + 3);
        writeTriangle(to + 24, edges, codes + 6);
        to += 36;
        codes += 9;
      }
      for (; to < end; to += 12, codes += 3) writeTriangle(to, edges, codes);
      to = end;
    }
  }
}

export function writeIsosurface(task: u32, _slot: usize, scratch: usize): void {
  for (let row = task * rowsPerTask; row < endOfRows(task); row++) {
    for (let axis: u32 = 0; axis < 3; axis++) writeVertices(row, axis);
    if (hasCubes(row)) writeTriangles(row, scratch);
  }
}
