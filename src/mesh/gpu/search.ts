// The passes that answer queries, once those have their places in the tree's cube.
import type { Slice } from "../../gpu/buffers.js";
import type { GpuJob } from "../../gpu/job.js";
import { inPacedParts } from "../../gpu/pacing.js";
import { LEAF_EDGES, LEAF_TRIANGLES } from "../kernels/layout.js";
import * as shaders from "../shaders.generated.js";
import type { SearchPlan } from "../tree.js";
import { type DeviceSides, type DeviceTree, KEY_BITS } from "./build.js";

export interface Queries {
  readonly count: number;
  readonly slices: { places: Slice; pairs: Slice; directions?: Slice };
}

/** A tree with what tells its sides, if it is open and those are asked for. */
export type SearchedTree = DeviceTree & { readonly sides?: DeviceSides };

/** The first part of a search is well under a second on a laptop. A winding number takes much longer. */
const [FIRST_QUERIES, FIRST_WINDINGS] = [2 ** 20, 2 ** 14];
/** In the cube. It is beyond any query, and nearer than an empty box. */
const FARTHEST = 2 ** 59;

/** The queries that go through the passes together. It is a multiple of 256, so that results stay aligned. */
export function queriesAtOnce({ context }: GpuJob, bytesEach: number): number {
  const fitting = (context.bindingBytes - 256) / Math.max(bytesEach, 24);
  return Math.min(Math.max(256 * Math.floor(fitting / 256), 256), 2 ** 22);
}

/** Writes a byte for each query. With `hits`, an open mesh's inside lies behind the nearest triangle. */
export async function findSides(
  job: GpuJob,
  tree: SearchedTree,
  queries: Queries,
  flags: Slice,
  hits?: Slice,
): Promise<void> {
  const args = {
    cube: tree.cube,
    ...tree.slices,
    ...tree.sides?.slices,
    rimTree: tree.sides?.rimTree,
    ...queries.slices,
    flags,
  };
  const constants = { LEAF_TRIANGLES, LEAF_EDGES, CLOSED: tree.closed };
  job.clear(flags);
  await inPacedParts(
    job,
    queries.count,
    tree.closed || hits ? FIRST_QUERIES : FIRST_WINDINGS,
    (first, count) => {
      const search = { first, hasHits: hits !== undefined };
      job.forEach(
        shaders.findSides,
        count,
        { ...args, hits: hits ?? tree.slices.order, search },
        constants,
      );
    },
  );
}

/** Writes each query's distance, and gives the hits. */
export async function findDistances(
  job: GpuJob,
  tree: SearchedTree,
  queries: Queries,
  plan: Omit<SearchPlan, "normals">,
  distances: Slice,
): Promise<Slice> {
  const [hits, flags] = [
    job.scratch(8 * queries.count),
    job.scratch(plan.signed ? queries.count : 4),
  ];
  const args = { cube: tree.cube, ...tree.slices, ...queries.slices, hits };
  const areRays = queries.slices.directions !== undefined;
  const maxDistance = Math.min(plan.maxDistance * 2 ** -tree.exponent, FARTHEST);
  await inPacedParts(job, queries.count, FIRST_QUERIES, (first, count) =>
    job.forEach(
      shaders.findHits,
      count,
      { ...args, search: { first, maxDistance } },
      { LEAF_TRIANGLES, KEY_BITS, RAYS: areRays },
    ),
  );
  if (plan.signed) await findSides(job, tree, queries, flags, hits);
  const writing = { areRays, isSigned: plan.signed === true };
  job.forEach(shaders.writeDistances, queries.count, { ...args, flags, distances, writing });
  return hits;
}
