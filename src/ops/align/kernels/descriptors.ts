// Describes the surroundings of each place by histograms of the angles that FPFH uses, in shells of
// distance. The angles are taken without their signs, so the normals need not face one side.
import { setU32, u32At } from "../../../cpu/kernels/access";
import { dot, fourAt, splatAt } from "./columns";
import { DESCRIPTOR_BYTES, SHELL_BINS, SHELLS, TASK_ITEMS } from "./layout";
import { avoided, count, descriptors, otherCount, others, radius, results } from "./uniforms";

/** A descriptor's length. Its square fits an i32. */
const LENGTH: f32 = 4096;

/** The byte offset of one of `bins` counters, for shares from 0 to 1. */
// @inline
function binOf(share: v128, bins: f32, first: i32, shell: v128): v128 {
  const bin = f32x4.pmin(f32x4.mul(share, f32x4.splat(bins)), f32x4.splat(bins - 1));
  return i32x4.shl(
    i32x4.add(i32x4.add(i32x4.trunc_sat_f32x4_s(bin), i32x4.splat(first)), shell),
    2,
  );
}

// @inline
function raise(counter: usize): void {
  store<u32>(counter, load<u32>(counter) + 1);
}

function countAround(place: u32, counters: usize, bins: usize): void {
  const x = splatAt(0, place);
  const y = splatAt(1, place);
  const z = splatAt(2, place);
  const limit = f32x4.splat(radius * radius);
  for (let other: u32 = 0; other < count; other += 4) {
    const dx = f32x4.sub(fourAt(0, other), x);
    const dy = f32x4.sub(fourAt(1, other), y);
    const dz = f32x4.sub(fourAt(2, other), z);
    const squared = dot(dx, dy, dz, dx, dy, dz);
    let lanes = i32x4.bitmask(
      v128.and(f32x4.lt(squared, limit), f32x4.gt(squared, f32x4.splat(0))),
    );
    if (!lanes) continue;
    const length = f32x4.sqrt(squared);
    const shells = f32x4.pmin(
      f32x4.mul(length, f32x4.splat(f32(SHELLS) / radius)),
      f32x4.splat(f32(SHELLS - 1)),
    );
    const shell = i32x4.mul(i32x4.trunc_sat_f32x4_s(shells), i32x4.splat(SHELL_BINS));
    const nx = fourAt(3, other);
    const ny = fourAt(4, other);
    const nz = fourAt(5, other);
    const own = dot(dx, dy, dz, splatAt(3, place), splatAt(4, place), splatAt(5, place));
    const mutual = f32x4.abs(
      dot(nx, ny, nz, splatAt(3, place), splatAt(4, place), splatAt(5, place)),
    );
    v128.store(bins, binOf(f32x4.div(f32x4.abs(own), length), 6, 0, shell));
    v128.store(
      bins,
      binOf(f32x4.div(f32x4.abs(dot(dx, dy, dz, nx, ny, nz)), length), 6, 6, shell),
      16,
    );
    v128.store(bins, binOf(mutual, 4, 12, shell), 32);
    for (; lanes; lanes &= lanes - 1) {
      const lane = bins + 4 * ctz(lanes);
      raise(counters + load<u32>(lane));
      raise(counters + load<u32>(lane, 16));
      raise(counters + load<u32>(lane, 32));
    }
  }
}

/** A descriptor holds the roots of the bins' shares. The result is the u32 number of neighbours that lie off the place's plane. */
export function describePlaces(task: u32, _slot: usize, counters: usize): void {
  const bins = SHELLS * SHELL_BINS;
  for (let place = task * TASK_ITEMS; place < min((task + 1) * TASK_ITEMS, count); place++) {
    memory.fill(counters, 0, 4 * bins);
    countAround(place, counters, counters + 4 * bins);
    let total: u32 = 0;
    let flat: u32 = 0;
    for (let bin: u32 = 0; bin < bins; bin++) {
      total += load<u32>(counters + 4 * bin);
      if (bin % SHELL_BINS == 0) flat += load<u32>(counters + 4 * bin);
    }
    for (let bin: u32 = 0; bin < bins; bin++) {
      const share = f32(load<u32>(counters + 4 * bin)) / f32(max(total, 1));
      store<i16>(descriptors + place * DESCRIPTOR_BYTES + 2 * bin, i16(LENGTH * sqrt(share)));
    }
    setU32(results, place, total / 3 - flat);
  }
}

// @inline
function productOf(a: usize, b: usize): v128 {
  return i32x4.add(
    i32x4.add(
      i32x4.dot_i16x8_s(v128.load(a), v128.load(b)),
      i32x4.dot_i16x8_s(v128.load(a, 16), v128.load(b, 16)),
    ),
    i32x4.add(
      i32x4.dot_i16x8_s(v128.load(a, 32), v128.load(b, 32)),
      i32x4.dot_i16x8_s(v128.load(a, 48), v128.load(b, 48)),
    ),
  );
}

function isNear(place: u32, other: u32): bool {
  const x = f32x4.sub(splatAt(0, place), splatAt(0, other));
  const y = f32x4.sub(splatAt(1, place), splatAt(1, other));
  const z = f32x4.sub(splatAt(2, place), splatAt(2, other));
  return f32x4.extract_lane(dot(x, y, z, x, y, z), 0) < radius * radius;
}

/** The result is the u32 index of the most similar of `others`, whose places are in the columns. */
export function matchDescriptors(task: u32): void {
  for (let place = task * TASK_ITEMS; place < min((task + 1) * TASK_ITEMS, count); place++) {
    const own = descriptors + place * DESCRIPTOR_BYTES;
    let best: u32 = 0;
    let most = -1;
    for (let other: u32 = 0, at = others; other < otherCount; other++, at += DESCRIPTOR_BYTES) {
      let sums = i32x4.add(productOf(own, at), productOf(own + 64, at + 64));
      sums = i32x4.add(sums, i32x4.shuffle(sums, sums, 2, 3, 0, 1));
      const product = i32x4.extract_lane(sums, 0) + i32x4.extract_lane(sums, 1);
      if (product <= most || (avoided && isNear(other, u32At(avoided, place)))) continue;
      most = product;
      best = other;
    }
    setU32(results, place, best);
  }
}
