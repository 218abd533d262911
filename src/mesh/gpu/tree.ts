// The public mesh tree of the GPU engine.
import type { Points } from "../../core/cloud.js";
import { bytesOf } from "../../core/dtype.js";
import { DISPOSE } from "../../core/engine.js";
import { invalid, type VicinalError } from "../../core/errors.js";
import { type CallOptions, checkOptions } from "../../core/options.js";
import type { Slice } from "../../gpu/buffers.js";
import type { GpuContext } from "../../gpu/context.js";
import { type GpuCloud, Lease } from "../../gpu/handles.js";
import type { GpuJob } from "../../gpu/job.js";
import { partOf } from "../../gpu/results.js";
import { Gpu } from "../../gpu/runtime.js";
import { sortPairs } from "../../gpu/sort.js";
import { checkCloudInput, type CloudInput, cloudToDevice } from "../../points/gpu/cloud.js";
import { LEAF_TRIANGLES } from "../kernels/layout.js";
import { writeHits } from "../shaders.generated.js";
import {
  checkRays,
  checkSpatial,
  type ClosestOptions,
  type MeshFacts,
  type MeshHits,
  planClosest,
  planRaycast,
  type RaycastOptions,
  type Rays,
  registerMeshTree,
  type SearchPlan,
} from "../tree.js";
import { type DeviceTree, KEY_BITS, placePoints, sidesOf } from "./build.js";
import { type AnyResult, type Column, type ColumnShape, columnOf } from "./results.js";
import {
  findDistances,
  findSides,
  type Queries,
  queriesAtOnce,
  type SearchedTree,
} from "./search.js";

type AnyHits = MeshHits<AnyResult, AnyResult, AnyResult>;
type AnyPoints = Points | GpuCloud;

function notAtOnce(call: string): VicinalError {
  return invalid(
    `a tree on the GPU cannot answer at once: use ${call}, or build the tree on the CPU`,
  );
}

/** Places and sorts the queries a part at a time, and has `answer` write that part of each column. */
async function inParts(
  job: GpuJob,
  { cube }: DeviceTree,
  clouds: CloudInput[],
  columns: Column[],
  answer: (queries: Queries, targets: Slice[]) => Promise<void>,
): Promise<void> {
  const [{ size }] = clouds;
  const most = queriesAtOnce(
    job,
    Math.max(...clouds.map(({ stride, dtype }) => stride * bytesOf(dtype))),
  );
  for (let first = 0; first < size; first += most) {
    const count = Math.min(most, size - first);
    await job.scoped(async () => {
      const { places, pairs } = placePoints(
        job,
        cube,
        await cloudToDevice(job, clouds[0], first, count),
      );
      const directions =
        clouds[1] &&
        placePoints(job, cube, await cloudToDevice(job, clouds[1], first, count), true).places;
      const slices = { places, directions, pairs: sortPairs(job, pairs, count, KEY_BITS) };
      const windows = columns.map((column) => column.open(first, count));
      await answer(
        { count, slices },
        windows.map(([slice]) => slice),
      );
      for (const [, commit] of windows) await commit();
    });
    if (first + count < size) await job.flush();
    job.progress((first + count) / size);
  }
}

export class DeviceMeshTree {
  readonly size: number;
  readonly closed: boolean;
  readonly box: MeshFacts["box"];
  readonly #context: GpuContext;
  #tree: SearchedTree;
  readonly #leases: Lease[];

  constructor(context: GpuContext, tree: DeviceTree) {
    ({ size: this.size, closed: this.closed, box: this.box } = this.#tree = tree);
    this.#context = context;
    this.#leases = [
      new Lease(
        context,
        Object.values(tree.slices).map(({ buffer }) => buffer),
      ),
    ];
    registerMeshTree(this);
  }

  #check(points: AnyPoints, name: string): CloudInput {
    this.#leases[0].check("this tree");
    return checkSpatial(checkCloudInput(this.#context, points, name), name);
  }

  /** An open mesh's sides are found by the first call that needs them, and then kept. */
  async #withSides(job: GpuJob): Promise<SearchedTree> {
    if (this.closed || this.#tree.sides) return this.#tree;
    const sides = await sidesOf(job, this.#tree);
    await job.settle();
    const slices = Object.values(sides.slices);
    job.handOver(slices, { dispose() {} });
    this.#leases.push(
      new Lease(
        this.#context,
        slices.map(({ buffer }) => buffer),
      ),
    );
    return (this.#tree = { ...this.#tree, sides });
  }

  #findHits(clouds: CloudInput[], plan: SearchPlan, options?: CallOptions): Promise<AnyHits> {
    const [{ source, size: items, dtype }] = clouds;
    const areDoubles = this.#tree.isDouble || dtype === "float64";
    const shapes: Record<string, ColumnShape> = {
      distances: { items, dtype: "float32", each: 1 },
      positions: { items, dtype: areDoubles ? "float64" : "float32", each: 3, isCloud: true },
      triangles: { items, dtype: "int32", each: 1 },
      ...(plan.normals && { normals: { items, dtype: "float32", each: 3 } }),
    };
    return new Gpu(this.#context).run(options, async (job) => {
      const tree = plan.signed ? await this.#withSides(job) : this.#tree;
      const names = Object.keys(shapes);
      const columns = names.map((name) =>
        columnOf(job, source, shapes[name], partOf(options?.out, name)),
      );
      await inParts(job, tree, clouds, columns, async (queries, targets) => {
        const [distances, positions, numbers, normals = job.scratch(4)] = targets;
        const hits = await findDistances(job, tree, queries, plan, distances);
        const { places, directions = places } = queries.slices;
        const writing = { areRays: clouds.length > 1, areDoubles, hasNormals: plan.normals };
        const args = { cube: tree.cube, ...tree.slices, places, directions, hits, writing };
        job.forEach(
          writeHits,
          queries.count,
          { ...args, positions, numbers, normals },
          { LEAF_TRIANGLES },
        );
      });
      return Object.fromEntries(
        names.map((name, at) => [name, columns[at].result]),
      ) as unknown as AnyHits;
    });
  }

  async closest(points: AnyPoints, options?: ClosestOptions<AnyHits>): Promise<AnyHits> {
    return this.#findHits([this.#check(points, "points")], planClosest(options), options);
  }

  async contains(points: AnyPoints, options?: CallOptions<AnyResult>): Promise<AnyResult> {
    const input = this.#check(points, "points");
    const { out } = checkOptions("contains", options, []);
    return new Gpu(this.#context).run(options, async (job) => {
      const tree = await this.#withSides(job);
      const column = columnOf(
        job,
        input.source,
        { dtype: "uint8", items: input.size, each: 1 },
        out,
      );
      await inParts(job, tree, [input], [column], (queries, [flags]) =>
        findSides(job, tree, queries, flags),
      );
      return column.result;
    });
  }

  async raycast(rays: Rays<AnyPoints>, options?: RaycastOptions<AnyHits>): Promise<AnyHits> {
    const clouds = checkRays(rays, (points, name) => this.#check(points, name));
    return this.#findHits(clouds, planRaycast(options), options);
  }

  closestTo(): never {
    throw notAtOnce("closest");
  }

  containsPoint(): never {
    throw notAtOnce("contains");
  }

  castRay(): never {
    throw notAtOnce("raycast");
  }

  dispose(): void {
    this.#leases[0].dispose();
    // A call that is under way may still add the sides.
    this.#context.afterCalls(() => this.#leases.forEach((lease) => lease.dispose()));
  }

  [DISPOSE](): void {
    this.dispose();
  }
}
