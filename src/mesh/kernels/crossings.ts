// Counts the triangles that a line along x crosses. The tests are exact on the lattice, and a line through
// an edge or a corner is moved aside by an infinitely small step, so no crossing is missed or counted twice.
import { leaves } from "../../boxes/kernels/uniforms";
import { cornerOf, STEP, stepOf } from "./lattice";
import { LATTICE_STEPS } from "./layout";
import { turnOf } from "./pieces";
import { isClosed, originX, originY, originZ } from "./uniforms";
import { boxesBelow, pushAll, pushRoots } from "./walk";

// Each thread has these variables for itself: the state of its walk, and the last triangle that it found
// crossed: its position, which way it faces, its corners' x and their barycentric weights, all in steps.
let top: usize = 0;
let crossed: u32 = 0;
let facesAhead = false;
let weightA: i64 = 0;
let weightB: i64 = 0;
let weightC: i64 = 0;
let cornerA: i64 = 0;
let cornerB: i64 = 0;
let cornerC: i64 = 0;

// @inline
function stepsFrom(corner: v128, line: v128): v128 {
  return i32x4.trunc_sat_f32x4_s(
    f32x4.mul(f32x4.sub(corner, line), f32x4.splat(f32(LATTICE_STEPS))),
  );
}

// @inline
function areaOf(u: v128, v: v128): i64 {
  const first = i64(i32x4.extract_lane(u, 1)) * i64(i32x4.extract_lane(v, 2));
  return first - i64(i32x4.extract_lane(u, 2)) * i64(i32x4.extract_lane(v, 1));
}

/** The side of an edge on which the line passes, as a number of that sign. It is 0 only for an edge along x. */
// @inline
function sideOf(area: i64, u: v128, v: v128): i64 {
  const rise = i32x4.extract_lane(u, 2) - i32x4.extract_lane(v, 2);
  return area ? area : i64(rise ? rise : i32x4.extract_lane(v, 1) - i32x4.extract_lane(u, 1));
}

/** The same for an edge whose ends are given as offsets from the line. */
export function sideOfLine(start: v128, end: v128): i64 {
  const u = stepsFrom(start, f32x4.splat(0));
  const v = stepsFrom(end, f32x4.splat(0));
  return sideOf(areaOf(u, v), u, v);
}

// @inline
function isCrossed(position: u32, line: v128): bool {
  const a = stepsFrom(cornerOf(position, 0), line);
  const b = stepsFrom(cornerOf(position, 1), line);
  const c = stepsFrom(cornerOf(position, 2), line);
  const ofA = areaOf(b, c);
  const ofB = areaOf(c, a);
  const ofC = areaOf(a, b);
  const first = sideOf(ofA, b, c);
  const second = sideOf(ofB, c, a);
  const third = sideOf(ofC, a, b);
  if (min(min(first, second), third) <= 0 && max(max(first, second), third) >= 0) return false;
  crossed = position;
  facesAhead = first > 0;
  weightA = abs(ofA);
  weightB = abs(ofB);
  weightC = abs(ofC);
  cornerA = i32x4.extract_lane(a, 0);
  cornerB = i32x4.extract_lane(b, 0);
  cornerC = i32x4.extract_lane(c, 0);
  return true;
}

/** Whether the last crossing lies beyond this step along x. The sum has 75 bits, and is made in two parts. */
export function crossesBeyond(step: f64): bool {
  if (step < 0 || step >= f64(LATTICE_STEPS)) return step < 0;
  const a = cornerA - i64(step);
  const b = cornerB - i64(step);
  const c = cornerC - i64(step);
  const low = (weightA & 0xffffff) * a + (weightB & 0xffffff) * b + (weightC & 0xffffff) * c;
  const high = (weightA >> 24) * a + (weightB >> 24) * b + (weightC >> 24) * c + (low >> 24);
  return high > 0 || (high == 0 && (low & 0xffffff) > 0);
}

/** Starts a walk, and gives its line. */
export function startLine(y: f64, z: f64, scratch: usize): v128 {
  top = pushRoots(scratch);
  return f32x4(0, f32(stepOf(y, originY)) * STEP, f32(stepOf(z, originZ)) * STEP, 0);
}

// @inline
function spans(boxes: usize, coordinate: v128): v128 {
  return v128.and(
    f32x4.le(v128.load(boxes), coordinate),
    f32x4.lt(coordinate, v128.load(boxes, 48)),
  );
}

/** Finds the line's next crossing, in no order. It may pass over those up to the step `start`. */
export function nextCrossing(line: v128, start: f64, scratch: usize): bool {
  const x = f32x4.splat(f32(start) * STEP);
  const y = f32x4.shuffle(line, line, 1, 1, 1, 1);
  const z = f32x4.shuffle(line, line, 2, 2, 2, 2);
  while (top > scratch) {
    top -= 8;
    const node = load<u32>(top);
    if (node < 4 * leaves) {
      const boxes = boxesBelow(node);
      const met = v128.and(spans(boxes + 16, y), spans(boxes + 32, z));
      top = pushAll(top, node, v128.and(met, f32x4.lt(x, v128.load(boxes, 48))));
    } else if (isCrossed(node - 4 * leaves, line)) return true;
  }
  return false;
}

/** 1 if a ray along +x leaves the mesh at the last crossing, or else -1. */
// @inline
export function signOfCrossing(): i32 {
  return isClosed || facesAhead == turnOf(crossed) > 0 ? 1 : -1;
}

/** The triangles that a ray along +x leaves, less those that it enters. In a closed mesh only the parity has a meaning. */
export function countCrossings(x: f64, y: f64, z: f64, scratch: usize): i32 {
  const step = stepOf(x, originX);
  const line = startLine(y, z, scratch);
  let count = 0;
  while (nextCrossing(line, step, scratch)) {
    if (crossesBeyond(step)) count += signOfCrossing();
  }
  return count;
}

export function crossesOddly(x: f64, y: f64, z: f64, scratch: usize): bool {
  return x >= originX && (countCrossings(x, y, z, scratch) & 1) != 0;
}
