// Turns matches that agree into poses. A match is six numbers: a place of the source, and one of the target.
import { eigenpairsOf } from "../../core/eigen.js";
import { PARTNERS } from "./kernels/layout.js";

export interface Start {
  /** Three rows of four. */
  readonly matrix: readonly (readonly number[])[];
  /** The number of matches whose ends it brings together. */
  readonly support: number;
}

/** In voxels: a pose supports a match whose ends it brings this near. */
const INLIER_DISTANCE = 1.5;
const [MOST_SEEDS, REFITS] = [48, 3];

/** Horn's unit quaternion, from the sums of products of the two ends' offsets. */
function quaternionOf(
  [xx, xy, xz, yx, yy, yz, zx, zy, zz]: Float64Array,
  dimensions: 2 | 3,
): number[] {
  const half = Math.atan2(xy - yx, xx + yy) / 2;
  if (dimensions === 2) return [Math.cos(half), 0, 0, Math.sin(half)];
  return eigenpairsOf([
    [xx + yy + zz, yz - zy, zx - xz, xy - yx],
    [yz - zy, xx - yy - zz, xy + yx, zx + xz],
    [zx - xz, xy + yx, yy - xx - zz, yz + zy],
    [xy - yx, zx + xz, yz + zy, zz - xx - yy],
  ])[3].vector;
}

/** The pose of least squares for some matches. */
function poseFor(matches: Float32Array, chosen: readonly number[], dimensions: 2 | 3): number[][] {
  const [means, products] = [new Float64Array(6), new Float64Array(9)];
  for (const match of chosen) for (let at = 0; at < 6; at++) means[at] += matches[6 * match + at];
  for (let at = 0; at < 6; at++) means[at] /= chosen.length;
  for (const match of chosen) {
    for (let axis = 0, at = 6 * match; axis < 3; axis++) {
      const offset = matches[at + axis] - means[axis];
      products[3 * axis] += offset * (matches[at + 3] - means[3]);
      products[3 * axis + 1] += offset * (matches[at + 4] - means[4]);
      products[3 * axis + 2] += offset * (matches[at + 5] - means[5]);
    }
  }
  const [w, x, y, z] = quaternionOf(products, dimensions);
  return [
    [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)],
    [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)],
    [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)],
  ].map((row, axis) => [
    ...row,
    row.reduce((shift, part, at) => shift - part * means[at], means[3 + axis]),
  ]);
}

function inliersOf(matches: Float32Array, matrix: Start["matrix"]): number[] {
  const [weights, inliers] = [Float64Array.from(matrix.flat()), [] as number[]];
  for (let at = 0; at < matches.length; at += 6) {
    let squared = 0;
    for (let axis = 0, row = 0; axis < 3; axis++, row += 4) {
      const moved =
        weights[row] * matches[at] +
        weights[row + 1] * matches[at + 1] +
        weights[row + 2] * matches[at + 2];
      const gap = moved + weights[row + 3] - matches[at + 3 + axis];
      squared += gap * gap;
    }
    if (squared < INLIER_DISTANCE ** 2) inliers.push(at / 6);
  }
  return inliers;
}

/** Each seed and its `partners` give a pose. Those that share most of their support count once. */
export function startsFrom(
  matches: Float32Array,
  partners: Uint32Array,
  dimensions: 2 | 3,
): Start[] {
  const count = matches.length / 6;
  const strengthOf = (match: number): number => partners[2 * PARTNERS * match + PARTNERS];
  const seeds = [...Array(count).keys()].sort((a, b) => strengthOf(b) - strengthOf(a));
  const [isTried, found] = [
    new Uint8Array(count),
    [] as { matrix: number[][]; inliers: number[] }[],
  ];
  for (const seed of seeds) {
    if (isTried[seed] || found.length === MOST_SEEDS) continue;
    const pairs = partners.subarray(2 * PARTNERS * seed, 2 * PARTNERS * (seed + 1));
    let inliers = [seed, ...pairs.filter((_, at) => at % 2 === 1 && pairs[at - 1] > 0)];
    let matrix: number[][] = [];
    for (let round = 0; round < REFITS && inliers.length >= 3; round++) {
      for (const match of inliers) isTried[match] = 1;
      inliers = inliersOf(matches, (matrix = poseFor(matches, inliers, dimensions)));
    }
    found.push({ matrix, inliers });
  }
  const isTaken = new Uint8Array(count);
  return found
    .sort((a, b) => b.inliers.length - a.inliers.length)
    .flatMap(({ matrix, inliers }) => {
      if (
        inliers.length < 3 ||
        2 * inliers.filter((match) => isTaken[match]).length > inliers.length
      )
        return [];
      for (const match of inliers) isTaken[match] = 1;
      return [{ matrix, support: inliers.length }];
    });
}
