// The tree's cube, and the triangles on its lattice.
import { high, low, u32At } from "../../cpu/kernels/access";
import { LATTICE_STEPS } from "./layout";
import { corners, lattice, originX, originY, originZ, scale } from "./uniforms";

export const STEP: f32 = 1 / f32(LATTICE_STEPS);
/** Farther coordinates are cut off, so that no square overflows a float32. */
const FARTHEST: f32 = 1e17;

/** The number of the lattice's step that holds a coordinate. */
// @inline
export function stepOf(coordinate: f64, origin: f64): f64 {
  return floor((coordinate - origin) * scale * f64(LATTICE_STEPS));
}

/** A point in the cube's coordinates. A point of the lattice stands for the middle of its step. */
// @inline
export function inCube(x: f64, y: f64, z: f64): v128 {
  const point = f32x4(
    f32((x - originX) * scale - f64(STEP) / 2),
    f32((y - originY) * scale - f64(STEP) / 2),
    f32((z - originZ) * scale - f64(STEP) / 2),
    0,
  );
  return f32x4.pmin(f32x4.pmax(point, f32x4.splat(-FARTHEST)), f32x4.splat(FARTHEST));
}

/** A corner of the triangle at a position of the tree's order. Its fourth lane is 0. */
// @inline
export function cornerOf(position: u32, corner: u32): v128 {
  const vertex = corners ? u32At(corners, 4 * position + corner) : 3 * position + corner;
  return f32x4.replace_lane(v128.load(lattice + 16 * vertex), 3, 0);
}

// @inline
function wide(upper: u32, lower: u32): u64 {
  return (u64(upper) << 32) | u64(lower);
}

/** A hash of 64 bits. */
// @inline
export function mixed(word: u64): u64 {
  const first = (word ^ (word >> 31)) * wide(0x9e3779b9, 0x7f4a7c15);
  const second = (first ^ (first >> 29)) * wide(0xbf58476d, 0x1ce4e5b9);
  return second ^ (second >> 32);
}

// @inline
export function hashOf(point: v128): u64 {
  return mixed(
    u64(i64x2.extract_lane(point, 0)) +
      u64(u32(i32x4.extract_lane(point, 2))) * wide(0x94d049bb, 0x133111eb),
  );
}

// @inline
export function dotOf(a: v128, b: v128): f32 {
  const products = f32x4.mul(a, b);
  return (
    f32x4.extract_lane(products, 0) +
    f32x4.extract_lane(products, 1) +
    f32x4.extract_lane(products, 2)
  );
}

// @inline
export function lengthOf(vector: v128): f32 {
  return sqrt(dotOf(vector, vector));
}

// @inline
function crossPart(a: v128, b: v128): f32 {
  const products = f64x2.mul(f64x2.promote_low_f32x4(a), f64x2.promote_low_f32x4(b));
  return f32(low(products) - high(products));
}

/** Twice a triangle's vector area. It is exact until it is rounded, also for a sliver. */
export function normalOf(a: v128, b: v128, c: v128): v128 {
  const u = f32x4.sub(b, a);
  const v = f32x4.sub(c, a);
  return f32x4(
    crossPart(f32x4.shuffle(u, u, 1, 2, 0, 0), f32x4.shuffle(v, v, 2, 1, 0, 0)),
    crossPart(f32x4.shuffle(u, u, 2, 0, 0, 0), f32x4.shuffle(v, v, 0, 2, 0, 0)),
    crossPart(u, f32x4.shuffle(v, v, 1, 0, 0, 0)),
    0,
  );
}

/** As `Math.atan2`, to the precision of a float32. That function needs static data, which kernels lack. */
export function angleOf(y: f64, x: f64): f64 {
  const length = sqrt(x * x + y * y);
  if (length == 0) return 0;
  // The angle is halved twice, which leaves a tangent of at most 0.42 for the series.
  const beside = length + abs(x);
  const tangent = abs(y) / (beside + sqrt(2 * length * beside));
  const square = tangent * tangent;
  const last: f64 =
    1 / f64(9) - square * (1 / f64(11) - square * (1 / f64(13) - square * (1 / f64(15))));
  const sum: f64 =
    1 - square * (1 / f64(3) - square * (1 / f64(5) - square * (1 / f64(7) - square * last)));
  const acute = 4 * tangent * sum;
  return copysign(x < 0 ? Math.PI - acute : acute, y);
}
