// Moves a source's points, matches each with the nearest of the tree, and sums the equations of ICP.
// `ops/align/sums.ts` defines the sums.
import { high, low, u32At } from "../../cpu/kernels/access";
import { MATCH_POINTS, MATCH_SUMS } from "./layout";
import {
  LEAF,
  Node,
  nodeAt,
  NONE,
  Point,
  pointAt,
  squaredBetween,
  squaredToPoint,
  xyOf,
} from "./records";
import {
  guesses,
  isFloat64,
  isPlanar,
  matching,
  normals,
  sourceSize,
  stride,
  voxels,
} from "./uniforms";

@unmanaged
class Matching {
  /** Three rows of four, which take an offset from `middle` to the tree's space. */
  xx: f64;
  xy: f64;
  xz: f64;
  x: f64;
  yx: f64;
  yy: f64;
  yz: f64;
  y: f64;
  zx: f64;
  zy: f64;
  zz: f64;
  z: f64;
  middleX: f64;
  middleY: f64;
  middleZ: f64;
  radius: f64;
  reach: f64;
  softness: f64;
  /** The residuals of a match: 1 along the normal, 3 along the axes, or none. */
  residuals: f64;
}

// A thread's scratch: a `Point`, the six terms of a residual, and the stack.
const TERMS: usize = 32;
const STACK: usize = 128;

// @inline
function squaresOfTwo(record: usize, xy: v128, z: v128): v128 {
  const a = f64x2.sub(v128.load(record), xy);
  const b = f64x2.sub(v128.load(record, 32), xy);
  const dx = f64x2.shuffle(a, b, 0, 2);
  const dy = f64x2.shuffle(a, b, 1, 3);
  const dz = f64x2.sub(v128.load64_lane(record, v128.load(record, 16), 1, 48), z);
  return f64x2.add(f64x2.add(f64x2.mul(dx, dx), f64x2.mul(dy, dy)), f64x2.mul(dz, dz));
}

/** The position of the nearest point within reach, or `NONE`. `guess` is any position, or `NONE`. */
function findMatch(query: Point, reach: f64, guess: u32, bottom: usize): u32 {
  const xy = xyOf(query);
  const z = f64x2.splat(query.z);
  let least = reach * reach;
  let best = NONE;
  if (guess != NONE && squaredBetween(pointAt(guess), query) <= least) {
    least = squaredBetween(pointAt(guess), query);
    best = guess;
  }
  store<f64>(bottom, 0);
  store<Node>(bottom, nodeAt(0), 8);
  for (let top = bottom + 16; top > bottom;) {
    top -= 16;
    let squaredToNode = load<f64>(top);
    let node = load<Node>(top, 8);
    while (squaredToNode <= least && node.child) {
      const left = squaredToPoint(nodeAt(node.child), query);
      const right = squaredToPoint(nodeAt(node.child + 1), query);
      const further = high(f64x2.pmax(f64x2.splat(left), f64x2.splat(right)));
      store<f64>(top, further);
      store<Node>(top, nodeAt(node.child + u32(left <= right)), 8);
      top += usize(further <= least) << 4;
      squaredToNode = low(f64x2.pmin(f64x2.splat(left), f64x2.splat(right)));
      node = nodeAt(node.child + u32(left > right));
    }
    if (squaredToNode > least) continue;
    // A longer leaf has all its points in one place, in order of index.
    for (let first = node.start, end = min(node.end, first + LEAF); first < end; first += 4) {
      const record = changetype<usize>(pointAt(first));
      const lesser = f64x2.pmin(squaresOfTwo(record, xy, z), squaresOfTwo(record + 64, xy, z));
      // Reading records past the leaf's end is harmless, since it can only cause an extra exact
      // test.
      if (i64x2.all_true(f64x2.gt(lesser, f64x2.splat(least)))) continue;
      for (let at = first; at < min(first + 4, end); at++) {
        const squared = squaredBetween(pointAt(at), query);
        if (squared > least) continue;
        if (squared < least || best == NONE || pointAt(at).index < pointAt(best).index) best = at;
        least = squared;
      }
    }
  }
  return best;
}

// @inline
function add(sums: usize, place: usize, term: f64): void {
  store<f64>(sums + 8 * place, load<f64>(sums + 8 * place) + term);
}

function addResidual(sums: usize, terms: usize, residual: f64, weight: f64): void {
  store<f64>(terms, residual, 48);
  for (let row: usize = 0, place: usize = 0; row < 6; row++) {
    const weighted = weight * load<f64>(terms + 8 * row);
    for (let column = row; column < 7; column++)
      add(sums, place++, weighted * load<f64>(terms + 8 * column));
  }
}

// @inline
function setTerms(terms: usize, x: f64, y: f64, z: f64, nx: f64, ny: f64, nz: f64): void {
  v128.store(terms, f64x2(y * nz - z * ny, z * nx - x * nz));
  v128.store(terms, f64x2(x * ny - y * nx, nx), 16);
  v128.store(terms, f64x2(ny, nz), 32);
}

// @inline
function coordinateAt(points: usize, number: u32): f64 {
  return isFloat64 ? load<f64>(points + 8 * number) : f64(load<f32>(points + 4 * number));
}

/** A task's slot has its sums, and after those its points. */
export function matchPoints(task: u32, sums: usize, scratch: usize): void {
  const pose = changetype<Matching>(matching);
  const query = changetype<Point>(scratch);
  const terms = scratch + TERMS;
  const points = sums + 8 * MATCH_SUMS;
  const end = stride * min(MATCH_POINTS, sourceSize - task * MATCH_POINTS);
  memory.fill(sums, 0, 8 * MATCH_SUMS);
  for (let at: u32 = 0, match = NONE; at < end; at += stride) {
    const a = coordinateAt(points, at) - pose.middleX;
    const b = coordinateAt(points, at + 1) - pose.middleY;
    const c = isPlanar ? 0 : coordinateAt(points, at + 2) - pose.middleZ;
    if (!isFinite(a + b + c)) continue;
    let x = pose.xx * a + pose.xy * b + pose.xz * c;
    let y = pose.yx * a + pose.yy * b + pose.yz * c;
    let z = pose.zx * a + pose.zy * b + pose.zz * c;
    query.x = x + pose.x;
    query.y = y + pose.y;
    query.z = z + pose.z;
    // The point's match in the last iteration gives a good first bound. If it has none, the
    // previous point's match is used, since a scanner records nearby points in sequence.
    const guess = guesses + 4 * (task * MATCH_POINTS + at / stride);
    match = findMatch(query, pose.reach, guesses ? load<u32>(guess) : match, scratch + STACK);
    if (guesses) store<u32>(guess, match);
    if (match == NONE) continue;
    const point = pointAt(match);
    const dx = (query.x - point.x) / pose.reach;
    const dy = (query.y - point.y) / pose.reach;
    const dz = (query.z - point.z) / pose.reach;
    const squared = dx * dx + dy * dy + dz * dz;
    add(sums, 27, 1);
    add(sums, 28, squared);
    if (pose.residuals == 0) continue;
    x /= pose.radius;
    y /= pose.radius;
    z /= pose.radius;
    const normal = normals + 12 * u32At(voxels, point.index);
    const nx = f64(load<f32>(normal));
    const ny = f64(load<f32>(normal, 4));
    const nz = f64(load<f32>(normal, 8));
    const residual = dx * nx + dy * ny + dz * nz;
    if (isNaN(residual)) continue;
    const nearness = (1 - squared) * (1 - squared);
    const fit = 1 / (1 + pose.softness * (pose.residuals == 1 ? residual * residual : squared));
    add(sums, 29, nearness);
    add(sums, 30, nearness * fit);
    add(sums, 31, nearness * fit * fit);
    if (pose.residuals == 1) {
      setTerms(terms, x, y, z, nx, ny, nz);
      addResidual(sums, terms, residual, nearness * fit);
      continue;
    }
    for (let axis = 0; axis < 3; axis++) {
      setTerms(terms, x, y, z, f64(axis == 0), f64(axis == 1), f64(axis == 2));
      addResidual(sums, terms, axis == 0 ? dx : axis == 1 ? dy : dz, nearness * fit);
    }
  }
}
