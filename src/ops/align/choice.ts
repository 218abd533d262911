// Chooses among the poses that a search from any start has found, and says whether the choice is sure.
import { eigenpairsOf } from "../../core/eigen.js";
import type { Matrix } from "../../core/matrix.js";
import type { Start } from "./consensus.js";
import { dot, poseAbout } from "./motion.js";
import type { Doubt } from "./plan.js";
import type { Scales } from "./scales.js";
import { type Matcher, type Matching, type Pose, type Sums, sumsOf } from "./sums.js";

/** Where ICP has ended. */
export interface Try {
  readonly pose: Pose;
  readonly iterations: number;
  readonly doubt: Doubt | undefined;
}

export interface Starts {
  readonly dimensions: 2 | 3;
  readonly voxelSize: number;
  /** Clouds that share nothing may give a start less support than this by chance. */
  readonly leastSupport: number;
  /** Those with the most support come first. */
  readonly starts: readonly Start[];
  /** The same from the places' second choices, which show where the scene repeats itself. */
  readonly seconds: readonly Start[];
}

/** ICP runs from the starts that have this share of the best one's support, and from at most so many. */
const [LEAST_SHARE, MOST_TRIES] = [1 / 3, 4];
/** Such a start is a rival if it lays this share as much of the source on the target, or has this share of the support. */
const [RIVAL_FIT, RIVAL_SUPPORT] = [0.8, 2 / 3];
/**
 * Chance may share the matches unevenly among the poses of a symmetric scene. So one of the next
 * few starts, or of the first few second choices, is a rival too if it fits nearly as well.
 */
const [FEW_STARTS, TWIN_FIT] = [4, 0.95];
/** A start is rough, so ICP runs from it if it has this share of the best fit, within at least this share of the source's radius. */
const [ROUGH_FIT, ROUGH_REACH] = [0.8, 0.08];
/** In voxels of the search: poses that put the source this near to each other are the same. */
const SAME_POSE = 2;

/** About how far apart two poses put a point of the source, at the most. */
function gapBetween(a: Pose, b: Pose, radius: number): number {
  return Math.hypot(
    ...a.flatMap((row, axis) =>
      row.map((entry, at) => (entry - b[axis][at]) * (at < 3 ? radius : 1)),
    ),
  );
}

/**
 * The pose after a half turn of the source about each of its principal axes, or in a plane about z.
 * Rooms and parts are often symmetric in that way.
 */
function halfTurns(pose: Pose, { steering, middle }: Scales, dimensions: 2 | 3): Matrix[] {
  const [axes, size] = [[0, 1, 2], steering.length / 3];
  const meanOf = (termAt: (at: number) => number): number => {
    let sum = 0;
    for (let at = 0; at < steering.length; at += 3) sum += termAt(at);
    return sum / size;
  };
  const centre = axes.map((i) => meanOf((at) => steering[at + i]));
  const spread = axes.map((i) =>
    axes.map((j) =>
      meanOf((at) => (steering[at + i] - centre[i]) * (steering[at + j] - centre[j])),
    ),
  );
  return eigenpairsOf(spread)
    .slice(0, dimensions === 2 ? 1 : 3)
    .map(({ vector }) =>
      pose.map((row) => {
        const turned = axes.map((j) => 2 * dot(vector, row) * vector[j] - row[j]);
        return [...turned, row[3] + dot(centre, row) - dot(middle, row) - dot(centre, turned)];
      }),
    );
}

const isPlausible = ({ doubt }: Try): boolean => doubt !== "no-overlap" && doubt !== "poor-fit";

/** `descend` runs ICP from a matrix, or from where the clouds lie, and may be given its first reach. */
export async function bestTry(
  { starts, seconds, voxelSize, leastSupport, dimensions }: Starts,
  match: Matcher,
  scales: Scales,
  descend: (initial?: Matrix, reach?: number) => Promise<Try>,
): Promise<Try> {
  const { middle, radius } = scales;
  if (starts.length === 0) return { ...(await descend()), doubt: "no-overlap" };
  const strong = starts
    .slice(0, MOST_TRIES)
    .filter(({ support }) => support >= LEAST_SHARE * starts[0].support);
  const tries: (Try & { support: number })[] = [];
  for (const { matrix, support } of strong) tries.push({ ...(await descend(matrix)), support });
  const [best = tries[0], ...others] = tries.filter(isPlausible);
  const fitOf = async (pose: Pose, reach = voxelSize): Promise<number> => {
    const [parts] = await match({ points: "few", pose, reach, softness: 0, residuals: 0 });
    return sumsOf(parts).count;
  };
  const isApart = (pose: Pose): boolean =>
    gapBetween(pose, best.pose, radius) > SAME_POSE * voxelSize;
  const [bestFit, rivalled] = [await fitOf(best.pose), { ...best, doubt: "ambiguous" as const }];
  for (const { pose, support } of others)
    if (
      isApart(pose) &&
      (support >= RIVAL_SUPPORT * best.support || (await fitOf(pose)) >= RIVAL_FIT * bestFit)
    )
      return rivalled;
  if (best.support < leastSupport && best.doubt !== "ambiguous")
    return { ...best, doubt: "no-overlap" };
  const reach = Math.max(2 * voxelSize, ROUGH_REACH * radius);
  const weak = [starts.slice(strong.length), seconds].flatMap((some) => some.slice(0, FEW_STARTS));
  const twins = [...halfTurns(best.pose, scales, dimensions), ...weak.map(({ matrix }) => matrix)];
  for (const matrix of best.doubt ? [] : twins) {
    const start = poseAbout(matrix, middle);
    if (!isApart(start) || (await fitOf(start, reach)) < ROUGH_FIT * bestFit) continue;
    const twin = await descend(matrix, reach);
    if (isPlausible(twin) && isApart(twin.pose) && (await fitOf(twin.pose)) >= TWIN_FIT * bestFit)
      return rivalled;
  }
  return best;
}

/** A half turn is better if it leaves this share of the squared distances, or less. */
const BETTER_SQUARES = 1 / 4;
/** In squared reaches. A pose that fits this well on average needs no better one. */
const EXACT_SQUARE = 1e-4;

/**
 * A part that is nearly symmetric also comes to rest the wrong way round, where its large faces fit and
 * pass the tests of doubt. Then a half turn fits far better.
 */
export async function hasBetterHalfTurn(
  { pose }: Try,
  match: Matcher,
  scales: Scales,
  dimensions: 2 | 3,
  descend: (initial: Matrix, reach: number) => Promise<Try>,
): Promise<boolean> {
  const reach = Math.max(2 * scales.voxelSize, ROUGH_REACH * scales.radius);
  const sumsAt = async (...poses: Pose[]): Promise<Sums[]> =>
    (
      await match(
        ...poses.map((at): Matching => ({
          points: "few",
          pose: at,
          reach,
          softness: 0,
          residuals: 0,
        })),
      )
    ).map(sumsOf);
  const turns = halfTurns(pose, scales, dimensions);
  const [own, ...rough] = await sumsAt(
    pose,
    ...turns.map((turn) => poseAbout(turn, scales.middle)),
  );
  if (own.squares < EXACT_SQUARE * own.count) return false;
  for (const [at, turn] of turns.entries()) {
    if (rough[at].count < ROUGH_FIT * own.count) continue;
    const twin = await descend(turn, reach);
    const [{ count, squares }] = await sumsAt(twin.pose);
    if (!twin.doubt && count >= own.count && squares < BETTER_SQUARES * own.squares) return true;
  }
  return false;
}
