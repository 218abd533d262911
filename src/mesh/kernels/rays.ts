// The first triangle along a ray.
import { leaves } from "../../boxes/kernels/uniforms";
import { high, low, u32At } from "../../cpu/kernels/access";
import { vertexOf } from "./closest";
import { inCube, STEP } from "./lattice";
import { corners, maxDistance, originX, originY, originZ, scale } from "./uniforms";
import { boxesBelow, NONE, pushInOrder, pushRoots } from "./walk";

/** Each thread has this for itself: how far away the last hit was. */
export let hitDistance: f64 = 0;

/** Where a vertex lies as seen along the ray. `height` is its offset along the axis that the ray runs fastest on. */
// @inline
function sheared(
  vertex: usize,
  first: usize,
  second: usize,
  start: v128,
  slopes: v128,
  height: f64,
): v128 {
  const across = v128.load64_lane(vertex + second, v128.load64_zero(vertex + first), 1);
  return f64x2.sub(f64x2.sub(across, start), f64x2.mul(slopes, f64x2.splat(height)));
}

/** Two triangles get opposite numbers for the edge that they share, so no ray passes between them. */
// @inline
function crossOf(a: v128, b: v128): f64 {
  const products = f64x2.mul(a, f64x2.shuffle(b, b, 1, 0));
  return low(products) - high(products);
}

// @inline
function inverseOf(part: f64): v128 {
  return f32x4.splat(f32(1 / (abs(part) < 1e-18 ? copysign(1e-18, part) : part)));
}

// @inline
function distancesTo(planes: usize, coordinate: v128, inverse: v128): v128 {
  return f32x4.mul(f32x4.sub(v128.load(planes), coordinate), inverse);
}

/** Boxes are widened by this on each side, which covers the lattice and the rounding of float32. */
const SLACK: f32 = 16 * STEP;

/**
 * The position of the first triangle that is hit within `maxDistance`, or `NONE`. `ray` has the origin and
 * the unit direction as float64. Triangles are tested as by Woop, Benthin and Wald (2013).
 */
export function firstHit(ray: usize, scratch: usize): u32 {
  const x = load<f64>(ray);
  const y = load<f64>(ray, 8);
  const z = load<f64>(ray, 16);
  const dx = load<f64>(ray, 24);
  const dy = load<f64>(ray, 32);
  const dz = load<f64>(ray, 40);
  const main: usize = abs(dx) >= max(abs(dy), abs(dz)) ? 0 : abs(dy) >= abs(dz) ? 8 : 16;
  const first = (main + 8) % 24;
  const second = (main + 16) % 24;
  const pace = 1 / load<f64>(ray + main, 24);
  const start = f64x2(load<f64>(ray + first), load<f64>(ray + second));
  const slopes = f64x2(load<f64>(ray + first, 24) * pace, load<f64>(ray + second, 24) * pace);
  // Boxes are tested from a point near the cube, where float32 is precise.
  const middle = 0.5 / scale;
  const toMiddle =
    (originX + middle - x) * dx + (originY + middle - y) * dy + (originZ + middle - z) * dz;
  const skipped = max(toMiddle - 2 * middle, 0);
  const from = inCube(x + skipped * dx, y + skipped * dy, z + skipped * dz);
  const slack = f32x4(
    copysign(SLACK, f32(dx)),
    copysign(SLACK, f32(dy)),
    copysign(SLACK, f32(dz)),
    0,
  );
  const ahead = f32x4.add(from, slack);
  const behind = f32x4.sub(from, slack);
  const inverseX = inverseOf(dx);
  const inverseY = inverseOf(dy);
  const inverseZ = inverseOf(dz);
  const nearX: usize = 48 * usize(reinterpret<i64>(dx) < 0);
  const nearY: usize = 48 * usize(reinterpret<i64>(dy) < 0);
  const nearZ: usize = 48 * usize(reinterpret<i64>(dz) < 0);
  let least = maxDistance;
  let best = NONE;
  let bound = min(f32((least - skipped) * scale) + SLACK, 4);
  for (let top = pushRoots(scratch); top > scratch;) {
    top -= 8;
    const node = load<u32>(top);
    if (load<f32>(top, 4) > bound) continue;
    if (node < 4 * leaves) {
      const boxes = boxesBelow(node);
      const enterX = distancesTo(boxes + nearX, f32x4.shuffle(ahead, ahead, 0, 0, 0, 0), inverseX);
      const enterY = distancesTo(
        boxes + 16 + nearY,
        f32x4.shuffle(ahead, ahead, 1, 1, 1, 1),
        inverseY,
      );
      const enterZ = distancesTo(
        boxes + 32 + nearZ,
        f32x4.shuffle(ahead, ahead, 2, 2, 2, 2),
        inverseZ,
      );
      const leaveX = distancesTo(
        boxes + 48 - nearX,
        f32x4.shuffle(behind, behind, 0, 0, 0, 0),
        inverseX,
      );
      const leaveY = distancesTo(
        boxes + 64 - nearY,
        f32x4.shuffle(behind, behind, 1, 1, 1, 1),
        inverseY,
      );
      const leaveZ = distancesTo(
        boxes + 80 - nearZ,
        f32x4.shuffle(behind, behind, 2, 2, 2, 2),
        inverseZ,
      );
      const enter = i32x4.max_s(i32x4.max_s(enterX, enterY), i32x4.max_s(enterZ, i32x4.splat(0)));
      const leave = f32x4.pmin(f32x4.pmin(leaveX, leaveY), f32x4.pmin(leaveZ, f32x4.splat(bound)));
      top = pushInOrder(top, node, enter, f32x4.le(enter, leave));
      continue;
    }
    const position = node - 4 * leaves;
    const heightA = load<f64>(vertexOf(position, 0) + main) - load<f64>(ray + main);
    const heightB = load<f64>(vertexOf(position, 1) + main) - load<f64>(ray + main);
    const heightC = load<f64>(vertexOf(position, 2) + main) - load<f64>(ray + main);
    const a = sheared(vertexOf(position, 0), first, second, start, slopes, heightA);
    const b = sheared(vertexOf(position, 1), first, second, start, slopes, heightB);
    const c = sheared(vertexOf(position, 2), first, second, start, slopes, heightC);
    const ofA = crossOf(b, c);
    const ofB = crossOf(c, a);
    const ofC = crossOf(a, b);
    if ((i32(ofA < 0) | i32(ofB < 0) | i32(ofC < 0)) & (i32(ofA > 0) | i32(ofB > 0) | i32(ofC > 0)))
      continue;
    const distance = ((ofA * heightA + ofB * heightB + ofC * heightC) / (ofA + ofB + ofC)) * pace;
    if (!(distance >= 0 && distance <= least)) continue;
    if (
      distance < least ||
      best == NONE ||
      u32At(corners, 4 * position + 3) < u32At(corners, 4 * best + 3)
    ) {
      best = position;
      least = distance;
      bound = f32((least - skipped) * scale) + SLACK;
    }
  }
  hitDistance = abs(least);
  return best;
}
