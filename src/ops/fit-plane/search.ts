// RANSAC on a sample, and least squares on the whole cloud. An engine only counts and sums, in whole
// numbers, so every engine gets the same plane.
import { invalid, invalidOption, type VicinalError } from "../../core/errors.js";
import { eigenpairsOf } from "../../core/eigen.js";
import { type Lattice, scaleFor, stepsAlong } from "../../points/lattice.js";
import { mixed, type Sample, spreadOf } from "../../points/sample.js";
import { MOMENTS, PLANE_STEPS, TRIAL_WORDS } from "../../points/unsorted/kernels/layout.js";
import type { Plane, PlanePlan } from "./plan.js";

/** Tells a plane's share of the points to within about 1%. */
export const SAMPLE_POINTS = 4096;
const BATCH_TRIALS = 256;
/** The search ends when a plane as large as the best so far would have been missed this rarely. */
const RISK = 1e-6;

export interface PlaneCounter {
  /** Takes the sample's steps, and gives a function that counts those near each of some trials. */
  scorer(sample: Int32Array): Promise<(trials: Int32Array) => Promise<Uint32Array>>;
  /** The `MOMENTS` of the steps of the points within `distance` of the plane, in any number of parts. */
  sum(plane: Plane, lattice: Lattice, distance: number): Promise<BigUint64Array>;
}

function noPlane(finite: number): VicinalError {
  return invalid(
    finite < 3
      ? `a plane needs 3 finite points, and there are ${finite}: check the selection`
      : "the points that were tried lie on one line, so they have no plane: pass more of the scene",
  );
}

/** It reaches at least 16 times as far as most points do, and strays beyond that are left out. */
function latticeAround(points: Float64Array): Lattice {
  const { middle, radius } = spreadOf(points, 0.9);
  const scale = scaleFor(radius, 19);
  const corner = middle.map((at) => at - (PLANE_STEPS / 2 + 0.5) / scale);
  return { corner, scaleAcross: scale, scaleUp: scale };
}

function stepsOf(points: Float64Array, lattice: Lattice): Int32Array {
  const steps = new Int32Array(points.length);
  let end = 0;
  for (let at = 0; at < points.length; at += 3) {
    let isInside = true;
    for (let axis = 0; axis < 3; axis++) {
      const step = stepsAlong(lattice, axis, points[at + axis]);
      isInside &&= step >= 0 && step < PLANE_STEPS;
      steps[end + axis] = step;
    }
    if (isInside) end += 3;
  }
  return steps.subarray(0, end);
}

/** Planes through three points each. One that is too steep, or whose points lie on a line, gets a limit that none meets. */
function drawTrials(
  steps: Int32Array,
  reach: number,
  { seed, maxTilt }: PlanePlan,
  first: number,
  count: number,
): Int32Array {
  // The normal is as long as a limit of 28 bits allows.
  const length = Math.min(2 ** 20, scaleFor(reach, 28));
  const leastRise = Math.sin((Math.max(90 - maxTilt, 0) * Math.PI) / 180);
  const trials = new Int32Array(TRIAL_WORDS * count);
  const pick = (draw: number): number => 3 * (mixed(mixed(seed) + draw) % (steps.length / 3));
  for (let trial = 0; trial < count; trial++) {
    const a = pick(3 * (first + trial));
    const b = pick(3 * (first + trial) + 1);
    const c = pick(3 * (first + trial) + 2);
    const cross = (i: number, j: number): number =>
      (steps[b + i] - steps[a + i]) * (steps[c + j] - steps[a + j]) -
      (steps[b + j] - steps[a + j]) * (steps[c + i] - steps[a + i]);
    const normal = [cross(1, 2), cross(2, 0), cross(0, 1)];
    const size = Math.sqrt(normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2);
    for (let axis = 0; axis < 3; axis++) {
      trials[TRIAL_WORDS * trial + axis] = steps[a + axis];
      trials[TRIAL_WORDS * trial + 4 + axis] = Math.round((length * normal[axis]) / size);
    }
    trials[TRIAL_WORDS * trial + 3] =
      size > 0 && Math.abs(normal[2]) >= leastRise * size ? reach * length : -1;
  }
  return trials;
}

/** The plane through a place that is given in steps. */
function planeThrough({ corner, scaleUp }: Lattice, steps: number[], direction: number[]): Plane {
  const size = Math.sqrt(direction.reduce((sum, part) => sum + part * part, 0));
  const sign = Math.sign(direction[2] || direction[1] || direction[0]);
  const normal = direction.map((part) => (sign * part) / size + 0);
  const place = steps.map((step, axis) => corner[axis] + (step + 0.5) / scaleUp);
  return { normal, offset: normal.reduce((sum, part, axis) => sum - part * place[axis], 0) };
}

function leastSquares(parts: BigUint64Array, lattice: Lattice): Plane | undefined {
  const sums = Array<bigint>(MOMENTS).fill(0n);
  parts.forEach((part, at) => (sums[at % MOMENTS] += part));
  const count = sums[0];
  if (count < 3n) return undefined;
  const productOf = (i: number, j: number): bigint =>
    sums[i === j ? 4 + i : 7 + ((i + 1) % 3 === j ? i : j)];
  const axes = [0, 1, 2];
  const covariance = axes.map((i) =>
    axes.map(
      (j) => Number(count * productOf(i, j) - sums[1 + i] * sums[1 + j]) / Number(count) ** 2,
    ),
  );
  const [least, second] = eigenpairsOf(covariance);
  // Rounding to steps alone gives a line a width, but of less than one step.
  if (second.value < 1) return undefined;
  return planeThrough(
    lattice,
    axes.map((axis) => Number(sums[1 + axis]) / Number(count)),
    least.vector,
  );
}

/** It gives nothing if the points have no plane. */
export async function searchPlane(
  counter: PlaneCounter,
  { points, finite }: Sample,
  plan: PlanePlan,
): Promise<Plane | undefined> {
  const { distance, trials } = plan;
  if (finite < 3) return undefined;
  const lattice = latticeAround(points);
  const steps = stepsOf(points, lattice);
  if (steps.length === 0) return undefined;
  const reach = Math.min(Math.max(distance * lattice.scaleUp, 2), PLANE_STEPS);
  const score = await counter.scorer(steps);
  let [best, most]: [number[], number] = [[], 0];
  for (
    let tried = 0;
    tried < trials && (1 - ((3 * most) / steps.length) ** 3) ** tried > RISK;
    tried += BATCH_TRIALS
  ) {
    const batch = drawTrials(steps, reach, plan, tried, Math.min(BATCH_TRIALS, trials - tried));
    (await score(batch)).forEach((count, trial) => {
      if (count > most)
        [best, most] = [[...batch.subarray(TRIAL_WORDS * trial, TRIAL_WORDS * (trial + 1))], count];
    });
  }
  if (most === 0) return undefined;
  const rough = planeThrough(lattice, best.slice(0, 3), best.slice(4, 7));
  return leastSquares(await counter.sum(rough, lattice, reach / lattice.scaleUp), lattice);
}

export async function findPlane(
  counter: PlaneCounter,
  sample: Sample,
  plan: PlanePlan,
): Promise<Plane> {
  const plane = await searchPlane(counter, sample, plan);
  if (plane) return plane;
  if (plan.maxTilt >= 90 || sample.finite < 3) throw noPlane(sample.finite);
  throw invalidOption(
    "maxTilt",
    `${plan.maxTilt} leaves no plane: give more, or turn the cloud so that z is up`,
  );
}
