// One ray's walk of the tree, as steps that `rays.ts` takes in turn with those of other rays.
import { high, low, u32At } from "../../cpu/kernels/access";
import { vertexOf } from "./closest";
import { inCube, STEP } from "./lattice";
import { RAY_BYTES } from "./layout";
import { corners, maxDistance, originX, originY, originZ, scale } from "./uniforms";
import { boxesBelow, NONE, pushInOrder, pushRoots } from "./walk";

/** Boxes are widened by this on each side, which covers the lattice and the rounding of float32. */
const SLACK: f32 = 16 * STEP;
/** Each of 13 steps down leaves three entries, above the roots and the last entry. A push writes four. */
const STACK_ENTRIES: u32 = 46;

/** Its stack follows it. The last entry of that is `NONE`. */
@unmanaged
export class Ray {
  x: f64;
  y: f64;
  z: f64;
  /** The direction, which has the length 1. */
  dx: f64;
  dy: f64;
  dz: f64;
  /** For each axis: where boxes are entered and left from, the inverse direction, and the offset of the near planes. */
  ahead: v128;
  behind: v128;
  inverse: v128;
  near: v128;
  /** The origin and the slopes along the two axes on which the ray runs slower. */
  start: v128;
  slopes: v128;
  /** The byte offsets of the fastest axis, and of those two. */
  main: usize;
  first: usize;
  second: usize;
  /** The address of the stack's top entry. */
  top: usize;
  pace: f64;
  /** Boxes are tested from this far along the ray, which is near the cube, where float32 is precise. */
  skipped: f64;
  /** The distance and the position of the first hit so far. */
  least: f64;
  best: u32;
  bound: f32;
  query: u32;
}

// @inline
function inverseOf(part: f64): f32 {
  return f32(1 / (abs(part) < 1e-18 ? copysign(1e-18, part) : part));
}

/** Starts the walk of a ray whose origin and direction are set. */
export function startWalk(ray: Ray): void {
  const numbers = changetype<usize>(ray);
  const dx = ray.dx;
  const dy = ray.dy;
  const dz = ray.dz;
  const main: usize = abs(dx) >= max(abs(dy), abs(dz)) ? 0 : abs(dy) >= abs(dz) ? 8 : 16;
  const first = (main + 8) % 24;
  const second = (main + 16) % 24;
  const pace = 1 / load<f64>(numbers + main, 24);
  ray.main = main;
  ray.first = first;
  ray.second = second;
  ray.pace = pace;
  ray.start = f64x2(load<f64>(numbers + first), load<f64>(numbers + second));
  ray.slopes = f64x2(load<f64>(numbers + first, 24) * pace, load<f64>(numbers + second, 24) * pace);

  const middle = 0.5 / scale;
  const toMiddle =
    (originX + middle - ray.x) * dx +
    (originY + middle - ray.y) * dy +
    (originZ + middle - ray.z) * dz;
  const skipped = max(toMiddle - 2 * middle, 0);
  const from = inCube(ray.x + skipped * dx, ray.y + skipped * dy, ray.z + skipped * dz);
  const inverse = f32x4(inverseOf(dx), inverseOf(dy), inverseOf(dz), 0);
  const slack = v128.or(f32x4.splat(SLACK), v128.and(inverse, f32x4.splat(-0.0)));
  ray.ahead = f32x4.add(from, slack);
  ray.behind = f32x4.sub(from, slack);
  ray.inverse = inverse;
  ray.near = v128.and(i32x4.shr_s(inverse, 31), i32x4.splat(48));
  ray.skipped = skipped;
  ray.least = maxDistance;
  ray.best = NONE;
  ray.bound = min(f32((maxDistance - skipped) * scale) + SLACK, 4);

  if (offsetof<Ray>() > RAY_BYTES - 8 * STACK_ENTRIES) ERROR("a ray outgrows RAY_BYTES");
  const stack = numbers + RAY_BYTES - 8 * STACK_ENTRIES;
  store<u64>(stack, NONE);
  ray.top = pushRoots(stack + 8) - 8;
}

/** `axis` is the ray's address plus 4 bytes for each axis before this one, as `boxes` has 16 more for each. */
// @inline
function entering(axis: usize, boxes: usize): v128 {
  const planes = v128.load(boxes + load<u32>(axis, offsetof<Ray>("near")));
  const offsets = f32x4.sub(planes, v128.load32_splat(axis, offsetof<Ray>("ahead")));
  return f32x4.mul(offsets, v128.load32_splat(axis, offsetof<Ray>("inverse")));
}

// @inline
function leaving(axis: usize, boxes: usize): v128 {
  const planes = v128.load(boxes - load<u32>(axis, offsetof<Ray>("near")), 48);
  const offsets = f32x4.sub(planes, v128.load32_splat(axis, offsetof<Ray>("behind")));
  return f32x4.mul(offsets, v128.load32_splat(axis, offsetof<Ray>("inverse")));
}

/** Replaces the node on top of the stack by its grandchildren that the ray meets. It has no branch. */
// @inline
export function openNode(ray: Ray): void {
  const at = changetype<usize>(ray);
  const node = load<u32>(ray.top);
  const boxes = boxesBelow(node);
  const enter = i32x4.max_s(
    i32x4.max_s(entering(at, boxes), entering(at + 4, boxes + 16)),
    i32x4.max_s(entering(at + 8, boxes + 32), i32x4.splat(0)),
  );
  const leave = f32x4.pmin(
    f32x4.pmin(leaving(at, boxes), leaving(at + 4, boxes + 16)),
    f32x4.pmin(leaving(at + 8, boxes + 32), f32x4.splat(ray.bound)),
  );
  ray.top = pushInOrder(ray.top, node, enter, f32x4.le(enter, leave)) - 8;
}

/** A vertex's offset along the axis that the ray runs fastest on. */
// @inline
function heightOf(ray: Ray, vertex: usize): f64 {
  return load<f64>(vertex + ray.main) - load<f64>(changetype<usize>(ray) + ray.main);
}

/** Where a vertex lies as seen along the ray. */
// @inline
function sheared(ray: Ray, vertex: usize): v128 {
  const across = v128.load64_lane(vertex + ray.second, v128.load64_zero(vertex + ray.first), 1);
  const drift = f64x2.mul(ray.slopes, f64x2.splat(heightOf(ray, vertex)));
  return f64x2.sub(f64x2.sub(across, ray.start), drift);
}

/** Two triangles get opposite numbers for the edge that they share, so no ray passes between them. */
// @inline
function crossOf(a: v128, b: v128): f64 {
  const products = f64x2.mul(a, f64x2.shuffle(b, b, 1, 0));
  return low(products) - high(products);
}

/** The test of Woop, Benthin and Wald (2013). Of equally near triangles, the first of the mesh wins. */
// @inline
export function testTriangle(ray: Ray, position: u32): void {
  const a = vertexOf(position, 0);
  const b = vertexOf(position, 1);
  const c = vertexOf(position, 2);
  const seenA = sheared(ray, a);
  const seenB = sheared(ray, b);
  const seenC = sheared(ray, c);
  const ofA = crossOf(seenB, seenC);
  const ofB = crossOf(seenC, seenA);
  const ofC = crossOf(seenA, seenB);
  if ((i32(ofA < 0) | i32(ofB < 0) | i32(ofC < 0)) & (i32(ofA > 0) | i32(ofB > 0) | i32(ofC > 0)))
    return;
  const height = ofA * heightOf(ray, a) + ofB * heightOf(ray, b) + ofC * heightOf(ray, c);
  const distance = (height / (ofA + ofB + ofC)) * ray.pace;
  if (!(distance >= 0 && distance <= ray.least)) return;
  if (
    distance < ray.least ||
    ray.best == NONE ||
    u32At(corners, 4 * position + 3) < u32At(corners, 4 * ray.best + 3)
  ) {
    ray.best = position;
    ray.least = distance;
    ray.bound = f32((distance - ray.skipped) * scale) + SLACK;
  }
}
