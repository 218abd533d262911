// The winding number of an open mesh. A cone from its rim to infinity along -x would close it. So the number is
// the signed count of the triangles that a ray along +x crosses, less the cone's solid angle over 4π.
import { countCrossings, sideOfLine } from "./crossings";
import { angleOf, dotOf, lengthOf, STEP, stepOf } from "./lattice";
import { LEAF_EDGES } from "./layout";
import { edgesIn, firstEdgeIn, pathAt } from "./rim";
import { originX, originY, originZ, rim, rimLeaves } from "./uniforms";

/**
 * The fourth lane gets an offset's length less its x, found without cancelling. An offset on the ray itself is
 * moved aside, as `crossings.ts` moves it.
 */
// @inline
function projected(offset: v128): v128 {
  const x = f32x4.extract_lane(offset, 0);
  const across = f32x4.replace_lane(offset, 0, 0);
  const square = dotOf(across, across);
  if (square == 0 && x > 0) return f32x4(0, -1, 0, 0);
  const length = sqrt(x * x + square);
  return f32x4.replace_lane(offset, 3, x > 0 ? square / (length + x) : length - x);
}

/** The solid angle between a stretch of the path and infinity along -x. It jumps by 4π where the ray meets the stretch. */
function angleBehind(from: u32, to: u32, point: v128): f64 {
  const start = f32x4.sub(v128.load(pathAt(from)), point);
  const end = f32x4.sub(v128.load(pathAt(to)), point);
  const a = projected(start);
  const b = projected(end);
  const turn =
    f32x4.extract_lane(a, 1) * f32x4.extract_lane(b, 2) -
    f32x4.extract_lane(a, 2) * f32x4.extract_lane(b, 1);
  const spread = dotOf(f32x4.shuffle(a, a, 1, 2, 3, 3), f32x4.shuffle(b, b, 1, 2, 3, 3));
  return -2 * angleOf(spread < 0 ? copysign(f64(turn), f64(sideOfLine(start, end))) : turn, spread);
}

/** A node that the ray misses, and that is more than `ratio` of its radii away, counts as its chord and one small patch. */
function angleOfRim(point: v128, ratio: f32): f64 {
  let sum: f64 = 0;
  let node: u32 = 1;
  do {
    const ball = v128.load(rim + 32 * node);
    const apart = f32x4.sub(ball, point);
    const square = dotOf(apart, apart);
    const across = f32x4.replace_lane(apart, 0, 0);
    const reach = f32x4.extract_lane(ball, 3) * f32x4.extract_lane(ball, 3);
    const first = firstEdgeIn(node);
    if (
      square > ratio * ratio * reach &&
      (f32x4.extract_lane(apart, 0) < 0 || dotOf(across, across) > reach)
    ) {
      sum += angleBehind(first, first + edgesIn(node), point);
      sum += f64(dotOf(v128.load(rim + 32 * node, 16), apart) / square / sqrt(square));
    } else if (node < rimLeaves) {
      node = 2 * node;
      continue;
    } else {
      for (let at = first; at < first + LEAF_EDGES; at++) sum += angleBehind(at, at + 1, point);
    }
    node = (node + 1) >> ctz(node + 1);
  } while (node > 1);
  return sum;
}

/** Each thread has this for itself: how far the last `rimShareAt` is surely from any whole number and a half. */
export let leeway: f64 = 0;

// @inline
export function onLattice(x: f64, y: f64, z: f64): v128 {
  const steps = f32x4(f32(stepOf(x, originX)), f32(stepOf(y, originY)), f32(stepOf(z, originZ)), 0);
  return f32x4.mul(steps, f32x4.splat(STEP));
}

/**
 * What the rim adds to the count of crossings. The error falls with the square of the ratio, which
 * rises until the side of one half is certain.
 */
export function rimShareAt(point: v128, crossings: i32): f64 {
  let share: f64 = 0;
  for (let ratio: f32 = 2; ratio <= 128; ratio *= 4) {
    const error = f64(0.8 / (ratio * ratio));
    share = angleOfRim(point, ratio) / (4 * Math.PI);
    leeway = abs(share - floor(share) - 0.5) - error;
    if (abs(f64(crossings) + share - 0.5) > error) break;
  }
  return share;
}

export function windsAround(x: f64, y: f64, z: f64, scratch: usize): bool {
  const point = onLattice(x, y, z);
  if (!(dotOf(point, point) < 1e30)) return false;
  const crossings = countCrossings(x, y, z, scratch);
  return f64(crossings) + rimShareAt(point, crossings) > 0.5;
}

/** The distance from a place to the line that runs from `start` along x for `span`. */
// @inline
function gapTo(place: v128, start: v128, span: f32): f32 {
  const offset = f32x4.sub(place, start);
  const x = f32x4.extract_lane(offset, 0);
  return lengthOf(f32x4.replace_lane(offset, 0, x - min(max(x, 0), span)));
}

/** An upper bound on the integral of 1 / distance² along such a line, from a place that has this gap to it. */
// @inline
function pullOver(span: f32, gap: f32): f32 {
  return gap > 0 ? min(span / gap, f32(Math.PI)) / gap : Infinity;
}

/**
 * Whether the rim's share changes by less than `change` along such a line. By the law of Biot and
 * Savart, its slope is at most the rim's integral of 1 / distance², over 4π.
 */
export function isSteady(start: v128, span: f32, change: f64): bool {
  let left = f32(4 * Math.PI * change);
  let node: u32 = 1;
  do {
    const radius = load<f32>(rim + 32 * node, 12);
    const length = load<f32>(rim + 32 * node, 28);
    const gap = gapTo(v128.load(rim + 32 * node), start, span) - radius;
    if (length > 0 && gap > radius) {
      left -= length * pullOver(span, gap);
    } else if (length > 0 && node < rimLeaves) {
      node = 2 * node;
      continue;
    } else if (length > 0) {
      for (let edge: u32 = 1; edge <= LEAF_EDGES; edge++) {
        const end = v128.load(pathAt(firstEdgeIn(node) + edge));
        const side = f32x4.extract_lane(end, 3);
        if (side > 0) left -= side * pullOver(span, gapTo(end, start, span) - side);
      }
    }
    node = (node + 1) >> ctz(node + 1);
  } while (node > 1 && left > 0);
  return left > 0;
}
