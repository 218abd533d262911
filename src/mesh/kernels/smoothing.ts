// The passes of `../smoothing.ts`.
import { u32At } from "../../cpu/kernels/access";
import { storeXyz } from "./cuts";
import { SMOOTHING_BITS, SMOOTHING_REACH, TASK_ITEMS, VOLUME_SAMPLES, VOLUME_STEP } from "./layout";
import { indices, neighbours, neighbourStarts, partCount, positions, relaxed } from "./uniforms";
import { shifts, smoothed, spacingX, spacingY, spacingZ, triangleCount } from "./uniforms";
import { triangleOffsets, unsmoothed, vertexCount, vertexOffsets, volumes } from "./uniforms";
import { volumeSamples, weights } from "./uniforms";

/** The fourth lane has no reach, and so keeps the outward axis. */
export function relaxVertices(task: u32): void {
  const reach = i32x4(SMOOTHING_REACH, SMOOTHING_REACH, SMOOTHING_REACH, 0);
  const half = i32x4.splat(1 << (SMOOTHING_BITS - 1));
  const from = smoothed;
  const to = relaxed;
  const starts = neighbourStarts;
  const list = neighbours;
  const anchors = unsmoothed;
  const table = weights;
  const last = min((task + 1) * TASK_ITEMS, vertexCount);
  for (let vertex = task * TASK_ITEMS; vertex < last; vertex++) {
    const own = v128.load(from + 16 * vertex);
    const count = u32At(starts, vertex + 1) - u32At(starts, vertex);
    const at = list + 4 * u32At(starts, vertex);
    // Eight neighbours are read whatever the count is, since a loop's end could not be predicted.
    const self = 16 * vertex;
    let sum = i32x4.add(v128.load(from + load<u32>(at)), v128.load(from + load<u32>(at, 4)));
    sum = i32x4.add(sum, v128.load(from + load<u32>(at, 8)));
    sum = i32x4.add(sum, v128.load(from + select(load<u32>(at, 12), self, count > 3)));
    sum = i32x4.add(sum, v128.load(from + select(load<u32>(at, 16), self, count > 4)));
    sum = i32x4.add(sum, v128.load(from + select(load<u32>(at, 20), self, count > 5)));
    sum = i32x4.add(sum, v128.load(from + select(load<u32>(at, 24), self, count > 6)));
    sum = i32x4.add(sum, v128.load(from + select(load<u32>(at, 28), self, count > 7)));
    sum = i32x4.sub(sum, i32x4.shl(own, 3));
    for (let more: u32 = 8; more < count; more++) {
      sum = i32x4.add(sum, i32x4.sub(v128.load(from + u32At(at, more)), own));
    }
    const weighted = i32x4.add(i32x4.mul(sum, v128.load32_splat(table + 4 * count)), half);
    const moved = i32x4.add(own, i32x4.shr_s(weighted, SMOOTHING_BITS));
    const anchor = v128.load(anchors + 16 * vertex);
    const above = i32x4.max_s(moved, i32x4.sub(anchor, reach));
    v128.store(to + 16 * vertex, i32x4.min_s(above, i32x4.add(anchor, reach)));
  }
}

/** The part that holds an item. */
function partOf(offsets: usize, item: u32): u32 {
  let part: u32 = 0;
  for (let step: u32 = 1 << (31 - clz(partCount)); step > 0; step >>= 1) {
    if (part + step < partCount && u32At(offsets, part + step) <= item) part += step;
  }
  return part;
}

// @inline
function movedOutward(vertex: v128, shift: i32): v128 {
  const outward = i32x4.shuffle(vertex, vertex, 3, 3, 3, 3);
  const back = i32x4.eq(outward, i32x4(-1, -2, -3, 0));
  const forward = i32x4.eq(outward, i32x4(1, 2, 3, 0));
  return i32x4.add(vertex, i32x4.mul(i32x4.sub(back, forward), i32x4.splat(shift)));
}

/** Six times the volume between a triangle and the plane z = 0. */
// @inline
function volumeBelow(a: v128, b: v128, c: v128): i64 {
  const side = i32x4.sub(b, a);
  const other = i32x4.sub(c, a);
  const products = i32x4.mul(side, i32x4.shuffle(other, other, 1, 0, 0, 0));
  const area = i32x4.extract_lane(products, 0) - i32x4.extract_lane(products, 1);
  const heights = i32x4.extract_lane(i32x4.add(i32x4.add(a, b), c), 2);
  return i64(area) * i64(heights);
}

/** Adds to each part's volumes, modulo 2⁶⁴. With one sample, the vertices are taken as they are. */
export function sumVolumes(task: u32): void {
  const last = min((task + 1) * TASK_ITEMS, triangleCount);
  const from = smoothed;
  let triangle = task * TASK_ITEMS;
  for (let part = partOf(triangleOffsets, triangle); triangle < last; part++) {
    const end = min(u32At(triangleOffsets, part + 1), last);
    let plain: i64 = 0;
    let shrunk: i64 = 0;
    let grown: i64 = 0;
    let twiceGrown: i64 = 0;
    for (; triangle < end; triangle++) {
      const a = v128.load(from + 16 * u32At(indices, 3 * triangle));
      const b = v128.load(from + 16 * u32At(indices, 3 * triangle + 1));
      const c = v128.load(from + 16 * u32At(indices, 3 * triangle + 2));
      plain += volumeBelow(a, b, c);
      if (volumeSamples == 1) continue;
      const da = i32x4.sub(movedOutward(a, VOLUME_STEP), a);
      const db = i32x4.sub(movedOutward(b, VOLUME_STEP), b);
      const dc = i32x4.sub(movedOutward(c, VOLUME_STEP), c);
      shrunk += volumeBelow(i32x4.sub(a, da), i32x4.sub(b, db), i32x4.sub(c, dc));
      const a1 = i32x4.add(a, da);
      const b1 = i32x4.add(b, db);
      const c1 = i32x4.add(c, dc);
      grown += volumeBelow(a1, b1, c1);
      twiceGrown += volumeBelow(i32x4.add(a1, da), i32x4.add(b1, db), i32x4.add(c1, dc));
    }
    const sums = volumes + 8 * VOLUME_SAMPLES * part;
    atomic.add<i64>(sums, shrunk);
    atomic.add<i64>(sums, plain, 8);
    atomic.add<i64>(sums, grown, 16);
    atomic.add<i64>(sums, twiceGrown, 24);
  }
}

export function finishVertices(task: u32): void {
  const last = min((task + 1) * TASK_ITEMS, vertexCount);
  const parts = f32x4.splat(f32(1 << SMOOTHING_BITS));
  const steps = f32x4.div(f32x4(spacingX, spacingY, spacingZ, 0), parts);
  let vertex = task * TASK_ITEMS;
  for (let part = partOf(vertexOffsets, vertex); vertex < last; part++) {
    const shift = i32(u32At(shifts, part));
    for (const end = min(u32At(vertexOffsets, part + 1), last); vertex < end; vertex++) {
      const moved = movedOutward(v128.load(smoothed + 16 * vertex), shift);
      storeXyz(positions + 12 * vertex, f32x4.mul(f32x4.convert_i32x4_s(moved), steps));
    }
  }
}
