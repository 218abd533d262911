// ICP comes to rest in wrong poses too. These tests tell most of them from right ones.
import { type Eigenpair, eigenpairsOf } from "../../core/eigen.js";
import { dot, moved, OPEN, stepFor } from "./motion.js";
import type { Doubt } from "./plan.js";
import type { Scales } from "./scales.js";
import { type Matcher, type Matching, type Pose, type Sums, sumsOf } from "./sums.js";

/** The least share of the steering points that must have a match, and their least number. */
const [LEAST_OVERLAP, FEWEST_MATCHES] = [0.1, 10];
/** A residual of an eighth of the reach has half the fit. Surfaces that cross then have a mean of 0.35. */
const STRICT = 64;
const LEAST_FIT = 0.55;
/** How much worse the fit must be beside a pose: in standard errors, and at the least. */
const [STANDARD_ERRORS, LEAST_LOSS] = [4, 0.002];

/**
 * The motion that `part` resists least in proportion to `whole`, and that proportion. The motion is
 * as large as makes its squares under `whole` sum to 1.
 */
function weakest(part: Sums, whole: Sums): Eigenpair {
  const axes = eigenpairsOf(whole.stiffness).map(({ value, vector }) =>
    vector.map((term) => term / Math.sqrt(value)),
  );
  const shares = axes.map((a) =>
    axes.map((b) =>
      dot(
        a,
        part.stiffness.map((row) => dot(row, b)),
      ),
    ),
  );
  const [{ value, vector }] = eigenpairsOf(shares);
  return {
    value,
    vector: vector.map((_, term) =>
      dot(
        vector,
        axes.map((axis) => axis[term]),
      ),
    ),
  };
}

export async function doubtAbout(
  match: Matcher,
  pose: Pose,
  reach: number,
  { radius, steering }: Scales,
): Promise<Doubt | undefined> {
  const here: Matching = { points: "steering", pose, reach, softness: STRICT, residuals: 1 };
  const unweighted = { ...here, softness: 0 };
  const [strict, lenient, rigid] = (
    await match(here, unweighted, { ...unweighted, residuals: 3 })
  ).map(sumsOf);
  if (strict.count < Math.max((LEAST_OVERLAP * steering.length) / 3, FEWEST_MATCHES))
    return "no-overlap";

  // The share of a motion that goes along the normals, and the mean fit of the matches that resist one.
  const softest = weakest(lenient, rigid);
  if (!(softest.value > OPEN)) return "ambiguous";
  if (!(weakest(strict, lenient).value > LEAST_FIT)) return "poor-fit";

  // Noise in the normals stiffens even a plane. So the softest motion is made each way, the other
  // five are fitted again, and the fit must then be worse.
  const length = reach * Math.sqrt(rigid.nearness);
  const beside = [-1, 1].map((sign) => moved(pose, softest.vector, sign * length, radius));
  const held = softest.vector.map((term) => term / Math.hypot(...softest.vector));
  const pulled = await match(...beside.map((start) => ({ ...unweighted, pose: start })));
  const refitted = beside.map((start, at) =>
    moved(start, stepFor(sumsOf(pulled[at]), held), reach, radius),
  );
  const others = (await match(...refitted.map((end) => ({ ...here, pose: end })))).map(sumsOf);
  const noise = Math.sqrt(strict.variance / strict.nearness);
  const needed = Math.max(STANDARD_ERRORS * noise, LEAST_LOSS);
  return others.some(({ fit }) => strict.fit - fit < needed) ? "ambiguous" : undefined;
}
