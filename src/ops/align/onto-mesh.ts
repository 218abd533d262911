// Aligns points to a mesh. A tree of either engine finds the matches, which lie anywhere on the triangles.
import type { HostCloud } from "../../core/cloud.js";
import { hasIndices, type Mesh } from "../../core/mesh.js";
import type { CallOptions } from "../../core/options.js";
import { isMeshTree, type MeshHits, type MeshTree } from "../../mesh/tree.js";
import { MATCH_SUMS } from "../../points/kernels/layout.js";
import { mixed, sampleOf } from "../../points/sample.js";
import { transform } from "../../points/transform.js";
import type { Starts } from "./choice.js";
import { iterate } from "./iterate.js";
import { dot } from "./motion.js";
import { type Alignment, type AlignOptions, type AlignPlan, planAlign } from "./plan.js";
import { GLOBAL_SAMPLE, sampleSizeFor, type Scales, scalesOf, spreadPoints } from "./scales.js";
import { everyFourth, type Matching } from "./sums.js";

/** Where `sumsOf` finds the count, after the products of the terms. */
const COUNT = 27;

function addResidual(
  sums: Float64Array,
  lever: Float64Array,
  along: ArrayLike<number>,
  residual: number,
  weight: number,
): void {
  const [x, y, z] = lever;
  const [nx, ny, nz] = [along[0], along[1], along[2]];
  const terms = [y * nz - z * ny, z * nx - x * nz, x * ny - y * nx, nx, ny, nz, residual];
  for (let row = 0, place = 0; row < 6; row++) {
    for (let column = row; column < 7; column++)
      sums[place++] += weight * terms[row] * terms[column];
  }
}

const AXES = [0, 1, 2].map((axis) => [0, 1, 2].map((other) => Number(axis === other)));

/** The sums that `sums.ts` defines. Only the few steering points have residuals. */
function sumMatches(
  moved: ArrayLike<number>,
  hits: MeshHits,
  { pose, reach, softness, residuals }: Matching,
  radius: number,
): Float64Array {
  const { distances, positions, normals } = hits;
  const [sums, lever, apart] = [MATCH_SUMS, 3, 3].map((length) => new Float64Array(length));
  for (let point = 0, at = 0; point < distances.length; point++, at += 3) {
    const squared = (distances[point] / reach) ** 2;
    if (!(squared < Infinity)) continue;
    sums[COUNT]++;
    sums[COUNT + 1] += squared;
    if (!normals) continue;
    let residual = 0;
    for (let axis = 0; axis < 3; axis++) {
      lever[axis] = (moved[at + axis] - pose[axis][3]) / radius;
      apart[axis] = (moved[at + axis] - positions[at + axis]) / reach;
      residual += apart[axis] * normals[at + axis];
    }
    const nearness = (1 - squared) ** 2;
    const fit = 1 / (1 + softness * (residuals === 1 ? residual ** 2 : squared));
    for (let power = 0; power < 3; power++) sums[COUNT + 2 + power] += nearness * fit ** power;
    if (residuals === 1)
      addResidual(sums, lever, normals.subarray(at, at + 3), residual, nearness * fit);
    else
      AXES.forEach((along, axis) => addResidual(sums, lever, along, apart[axis], nearness * fit));
  }
  return sums;
}

/** The search from any start needs points of the mesh, and takes those nearest to random places in and around its box. */
async function startsOn(
  tree: MeshTree,
  source: HostCloud,
  plan: AlignPlan,
  signal?: AbortSignal,
): Promise<Starts> {
  const { min, max } = tree.box;
  const margin = 0.05 * Math.max(...min.map((end, axis) => max[axis] - end));
  const places = new Float64Array(3 * GLOBAL_SAMPLE).map(
    (_, at) =>
      min[at % 3] - margin + ((max[at % 3] - min[at % 3] + 2 * margin) * mixed(at + 1)) / 2 ** 32,
  );
  const { positions } = await tree.closest(places, { signal });
  const { findStartsAlone } = await import("./starts.js");
  return findStartsAlone(
    [sampleOf(source, GLOBAL_SAMPLE).points, Float64Array.from(positions)],
    plan,
    { signal },
  );
}

async function alignOntoTree(
  source: HostCloud,
  tree: MeshTree,
  plan: AlignPlan,
  { signal, onProgress }: CallOptions = {},
): Promise<Alignment> {
  const sample = sampleOf(source, sampleSizeFor(source.size));
  const { min, max } = tree.box;
  const target = {
    middle: min.map((end, axis) => (end + max[axis]) / 2),
    radius: Math.hypot(...min.map((end, axis) => max[axis] - end)) / 2,
  };
  // A mesh has no spacing of its own, so the source's decides.
  const scales: Scales = { ...scalesOf(sample, sample), target };
  const { middle, radius, steering } = scales;
  const all = new Float64Array(source.size * source.stride);
  all.set(source.positions);
  const clouds: Partial<Record<Matching["points"], Float64Array>> = {
    all,
    steering,
    few: everyFourth(steering),
  };
  const match = async (matching: Matching): Promise<Float64Array> => {
    const { points, pose, reach, residuals } = matching;
    const positions = (clouds[points] ??= spreadPoints(scales));
    const matrix = [
      ...pose.map((row) => [...row.slice(0, 3), row[3] - dot(middle, row)]),
      [0, 0, 0, 1],
    ];
    const moved = transform({ positions, stride: points === "all" ? source.stride : 3 }, matrix);
    const hits = await tree.closest(moved, { maxDistance: reach, normals: residuals > 0, signal });
    return sumMatches(moved.positions, hits, matching, radius);
  };
  const found = await iterate(
    (...matchings) => Promise.all(matchings.map(match)),
    scales,
    plan,
    sample.finite,
    plan.global ? await startsOn(tree, source, plan, signal) : undefined,
  );
  onProgress?.(1);
  return found;
}

/** `build` makes the tree of a target that is a mesh. */
export async function alignOntoMesh(
  source: HostCloud,
  target: unknown,
  options: AlignOptions | undefined,
  build: (mesh: Mesh, options: CallOptions<never>) => Promise<unknown>,
): Promise<Alignment> {
  const plan = planAlign([source, { dimensions: 3 }], options);
  const tree = isMeshTree(target)
    ? target
    : ((await build(target as Mesh, { signal: options?.signal })) as MeshTree);
  return alignOntoTree(source, tree, plan, options).finally(
    () => tree !== target && tree.dispose(),
  );
}

export function isMeshTarget(target: unknown): boolean {
  return isMeshTree(target) || hasIndices(target);
}
