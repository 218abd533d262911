// The public tree of the GPU engine.
import { checkSameDimensions, type Points } from "../../core/cloud.js";
import { allocate } from "../../core/dtype.js";
import { DISPOSE } from "../../core/engine.js";
import { invalid } from "../../core/errors.js";
import { type CallOptions, checkOptions } from "../../core/options.js";
import type { GpuContext } from "../../gpu/context.js";
import { type GpuCloud, Lease } from "../../gpu/handles.js";
import { isOnGpu } from "../../gpu/results.js";
import { Gpu } from "../../gpu/runtime.js";
import { encodeOctreeBytes } from "../octree-bytes.js";
import type {
  CountOptions,
  IndexLists,
  NearestOptions,
  Octree,
  Queries,
  WithinOptions,
} from "../octree.js";
import { checkBoxes, planCount, planNearest, planWithin, type QueryFacts } from "../plan.js";
import { inBox } from "./boxes.js";
import { checkCloudInput } from "./cloud.js";
import { count, nearest } from "./neighbors.js";
import type { QueryInput } from "./queries.js";
import { type Tree, unpackTree } from "./tree.js";
import { within } from "./within.js";

type AnyQueries = Queries | GpuCloud;

function notAtOnce(remedy: string): Error {
  return invalid(`a GPU cannot answer at once: ${remedy} the tree on the CPU`);
}

export class DeviceOctree {
  readonly size: number;
  readonly skipped: number;
  readonly dimensions: 2 | 3;
  readonly #context: GpuContext;
  readonly #tree: Tree;
  readonly #lease: Lease;

  constructor(context: GpuContext, tree: Tree) {
    this.size = tree.size;
    this.skipped = tree.size - tree.finite;
    this.dimensions = tree.dimensions;
    this.#context = context;
    // The tree keeps no reference to the points that it was built from.
    this.#tree = { ...tree, source: isOnGpu(tree.source) ? tree.points.buffer : new Uint8Array() };
    this.#lease = new Lease(context, [tree.points.buffer, tree.nodes.buffer]);
  }

  /** What a call can search: a built tree, or checked points. */
  static inputOf(context: GpuContext, points: unknown, name?: string): QueryInput {
    if (points instanceof DeviceOctree && points.#context.device === context.device) {
      return points.#live();
    }
    if (typeof (points as Octree)?.toBytes === "function") {
      throw invalid("this tree belongs to another engine: move it with toBytes and loadOctree");
    }
    return checkCloudInput(context, points as Points, name);
  }

  #live(): Tree {
    this.#lease.check("this tree");
    return this.#tree;
  }

  #checkQueries(queries: AnyQueries): QueryFacts & { input: QueryInput } {
    const tree = this.#live();
    if (queries === "self") return { size: tree.size, isSelf: true, input: tree };
    const input = checkCloudInput(this.#context, queries, "queries", tree.dimensions);
    checkSameDimensions(tree, input);
    return { size: input.size, isSelf: false, input };
  }

  async nearest(queries: AnyQueries, options?: NearestOptions<unknown>): Promise<unknown> {
    const facts = this.#checkQueries(queries);
    const plan = planNearest(facts, options);
    return new Gpu(this.#context).run(options, (job) =>
      nearest(job, this.#tree, facts.input, plan, options?.out),
    );
  }

  nearestTo(): never {
    throw notAtOnce("use nearest, or build");
  }

  withinOf(): never {
    throw notAtOnce("use within, or build");
  }

  inBoxOf(): never {
    throw notAtOnce("use inBox, or build");
  }

  alongRay(): never {
    throw notAtOnce("build");
  }

  async within(queries: AnyQueries, options: WithinOptions<unknown>): Promise<unknown> {
    const facts = this.#checkQueries(queries);
    const plan = planWithin(facts, options);
    return new Gpu(this.#context).run(options, (job) =>
      within(job, this.#tree, facts.input, plan, options.out),
    );
  }

  async count(queries: AnyQueries, options: CountOptions<unknown>): Promise<unknown> {
    const facts = this.#checkQueries(queries);
    const plan = planCount(facts, options);
    return new Gpu(this.#context).run(options, (job) =>
      count(job, this.#tree, facts.input, plan, options.out),
    );
  }

  async inBox(boxes: ArrayLike<number>, options?: CallOptions): Promise<IndexLists> {
    const tree = this.#live();
    const corners = checkBoxes(boxes, tree.dimensions);
    const { out } = checkOptions("inBox", options, []);
    return new Gpu(this.#context).run(options, (job) => inBox(job, tree, corners, out));
  }

  async toBytes(): Promise<Uint8Array> {
    const tree = this.#live();
    return new Gpu(this.#context).run({}, async (job) => {
      const cloud = unpackTree(job, tree);
      const positions = allocate(cloud.dtype, cloud.size * cloud.stride);
      await job.download(cloud.coordinates, positions);
      return encodeOctreeBytes({ ...cloud, positions });
    });
  }

  dispose(): void {
    this.#lease.dispose();
  }

  [DISPOSE](): void {
    this.dispose();
  }
}

export type Searchable = Points | GpuCloud | DeviceOctree;
