// ICP, coarse to fine: the reach of a match halves each time that the pose comes to rest.
import type { Matrix } from "../../core/matrix.js";
import { doubtAbout } from "./doubt.js";
import { bestTry, hasBetterHalfTurn, type Starts, type Try } from "./choice.js";
import { dot, moved, poseAbout, rigid, stepFor } from "./motion.js";
import type { Alignment, AlignPlan } from "./plan.js";
import type { Scales } from "./scales.js";
import { heldInPlane, type Matcher, type Matching, type Pose, sumsOf } from "./sums.js";

/** The last reach, in voxels. */
const FINE_REACH = 2;
/** A residual of a third of the reach has half the weight. */
const SOFTNESS = 9;
/** Steps below this share of the reach end a coarse stage, and below this share of the radius the last. */
const [AT_REST, SETTLED] = [1 / 30, 3e-7];
/** The first reach of a second try, in last reaches. */
const NARROW_START = 3;
/** With less, `maxDistance` has left too few matches to move the pose from where it started. */
const LEAST_FITNESS = 0.01;
/** Fewer points could lead the coarse stages astray. */
const FEW_ENOUGH = 500;

async function descend(
  match: Matcher,
  scales: Scales,
  plan: AlignPlan,
  start: number,
  coarse: Matching["points"] = scales.steering.length >= 12 * FEW_ENOUGH ? "few" : "steering",
): Promise<Try> {
  const { middle, radius, voxelSize } = scales;
  const fine = Math.min(FINE_REACH * voxelSize, start);
  const residuals = plan.method === "plane" ? 1 : 3;
  let pose: Pose = rigid(poseAbout(plan.initial, middle));
  let [reach, iterations, isSettled, share] = [start, 0, false, 1];
  for (
    let last = Array<number>(6).fill(0);
    !isSettled && iterations < plan.iterations;
    iterations++
  ) {
    const points = reach > fine ? coarse : "steering";
    const [parts] = await match({ points, pose, reach, softness: SOFTNESS, residuals });
    const step = stepFor(sumsOf(parts));
    const size = Math.hypot(...step);
    // Steps that turn back go round among a few matches, and would never end.
    if (dot(step, last) < 0) share /= 2;
    pose = moved(pose, step, share * reach, radius);
    last = step;
    if (reach === fine) isSettled = share * size * reach < SETTLED * radius;
    else if (share * size < AT_REST)
      [reach, share, last] = [Math.max(reach / 2, fine), 1, last.fill(0)];
  }
  const doubt = await doubtAbout(match, pose, FINE_REACH * voxelSize, scales);
  return { pose, iterations, doubt: doubt ?? (isSettled ? undefined : "unsettled") };
}

async function fromInitial(match: Matcher, scales: Scales, plan: AlignPlan): Promise<Try> {
  const { radius, voxelSize, target } = scales;
  const fine = FINE_REACH * voxelSize;
  const start = plan.maxDistance ?? Math.max(Math.min(radius, target.radius) / 2, fine);
  let found = await descend(match, scales, plan, start);
  // Where the clouds overlap only in part, a wide reach drags the rest of one onto the other.
  if (found.doubt && start > NARROW_START * fine) {
    const second = await descend(match, scales, plan, NARROW_START * fine);
    if (!second.doubt) found = second;
  }
  // Where the density varies widely, as in a lidar sweep, the dense part may have outweighed the rest.
  if (found.doubt && start > fine) {
    const third = await descend(match, scales, plan, start, "spread");
    if (!third.doubt) found = third;
  }
  const from = (initial: Matrix, reach: number): Promise<Try> =>
    descend(match, scales, { ...plan, initial }, reach);
  const isWrong =
    !found.doubt && (await hasBetterHalfTurn(found, match, scales, plan.dimensions, from));
  return isWrong ? { ...found, doubt: "poor-fit" } : found;
}

/** `finite` counts the source's points. A search from any start gives the `starts` that it has found. */
export async function iterate(
  given: Matcher,
  scales: Scales,
  plan: AlignPlan,
  finite: number,
  starts?: Starts,
): Promise<Alignment> {
  const [{ middle }, fine] = [scales, FINE_REACH * scales.voxelSize];
  const match = plan.dimensions === 2 ? heldInPlane(given) : given;
  const reach = Math.max(FINE_REACH * (starts?.voxelSize ?? 0), fine);
  const found = await (starts
    ? bestTry(starts, match, scales, (initial = plan.initial, start = reach) =>
        descend(match, scales, { ...plan, initial }, plan.maxDistance ?? Math.max(start, reach)),
      )
    : fromInitial(match, scales, plan));
  const { pose, iterations } = found;
  const maxDistance = plan.maxDistance ?? fine;
  const [whole] = await match({
    points: "all",
    pose,
    reach: maxDistance,
    softness: 0,
    residuals: 0,
  });
  const { count, squares } = sumsOf(whole);
  const doubt = count < LEAST_FITNESS * finite ? "no-overlap" : found.doubt;
  return {
    matrix: [...pose.map((row) => [...row.slice(0, 3), row[3] - dot(middle, row)]), [0, 0, 0, 1]],
    fitness: count / finite,
    rmse: maxDistance * Math.sqrt(squares / Math.max(count, 1)),
    maxDistance,
    iterations,
    converged: !doubt,
    ...(doubt && { doubt }),
  };
}
