// The public tree of the CPU engine.
import { checkCloud, checkSameDimensions, type HostCloud, type Points } from "../../core/cloud.js";
import { allocate, dtypeOf, type TypedArray } from "../../core/dtype.js";
import { DISPOSE } from "../../core/engine.js";
import { invalid } from "../../core/errors.js";
import { type CallOptions, checkOptions } from "../../core/options.js";
import { mapPages, resultFor } from "../../cpu/results.js";
import { Cpu, type CpuCaller, inTurn } from "../../cpu/runtime.js";
import type { Space } from "../../cpu/space.js";
import { type Kernel, kernels, type Uniform } from "../kernels.generated.js";
import { encodeOctreeBytes } from "../octree-bytes.js";
import type {
  AlongRayOptions,
  Box,
  CountOptions,
  IndexLists,
  Nearby,
  NearestOptions,
  NearestToOptions,
  NeighborLists,
  Neighbors,
  Octree,
  Point,
  Queries,
  RayHit,
  WithinOfOptions,
  WithinOptions,
} from "../octree.js";
import {
  checkBox,
  checkBoxes,
  checkPoint,
  checkRay,
  planAlongRay,
  planCount,
  planNearest,
  planNearestTo,
  planWithin,
  planWithinOf,
  type QueryFacts,
} from "../plan.js";
import { type ArrayFor, findInBoxes, findWithin } from "./lists.js";
import { selectTree, countByPosition, countsByIndex, findNearest } from "./search.js";
import { SingleSearches } from "./single.js";
import { buildTree, cloudOf, type PointJob, type Tree } from "./tree.js";

/** With fewer points than this, one thread finishes before the workers could start to help. */
export const LARGE_CLOUD_POINTS = 16_384;

/** Frees a tree after the calls that may still use it. */
function release({ heap }: Space, { points, nodes }: Tree): void {
  void inTurn(() => [points, nodes].forEach((address) => heap.free(address)));
}

const dropped = new FinalizationRegistry<[Space, Tree]>((held) => release(...held));

/** Reuses an array of `out` if it has the right size, which the caller cannot foresee. */
function arraysFrom(out: object | undefined, input?: TypedArray): ArrayFor {
  return (part, dtype, length) => {
    const used = (out as Record<string, TypedArray> | undefined)?.[part];
    const fits =
      dtypeOf(used) === dtype && used!.length === length && used!.buffer !== input?.buffer;
    return fits ? (used as never) : allocate(dtype, length);
  };
}

export class CpuOctree implements Octree {
  readonly size: number;
  readonly skipped: number;
  readonly dimensions: 2 | 3;
  readonly #cpu: Cpu;
  readonly #space: Space<Kernel, Uniform>;
  readonly #tree: Tree;
  readonly #single: SingleSearches;
  /**
   * The garbage collector cannot see WebAssembly memory, and would be slow to free a dropped tree.
   * This buffer of the same size adds memory pressure. It is never written, so it uses no physical
   * memory.
   */
  #weight: ArrayBuffer | undefined;

  constructor({ threads, shared, lastCall }: CpuCaller, job: PointJob, tree: Tree) {
    this.size = tree.size;
    this.skipped = tree.size - tree.finite;
    this.dimensions = tree.dimensions;
    this.#cpu = new Cpu(threads, shared, lastCall);
    this.#space = job.space;
    this.#tree = tree;
    this.#single = new SingleSearches(job.space, tree);
    this.#weight = new ArrayBuffer(Math.min(tree.bytes, 2 ** 30));
    job.keep(tree.points, tree.nodes);
    dropped.register(this, [job.space, tree], this);
  }

  /** What a call can search: a built tree's records, or checked points. */
  static sourceOf(points: Points | Octree, name?: string): Tree | HostCloud {
    if (points instanceof CpuOctree) return points.#live();
    if (typeof (points as Octree)?.toBytes === "function") {
      throw invalid("this tree belongs to another engine: move it with toBytes and loadOctree");
    }
    return checkCloud(points as Points, name);
  }

  #live(): Tree {
    if (!this.#weight) throw invalid("this tree is disposed: build another with buildOctree");
    return this.#tree;
  }

  #checkQueries(queries: Queries): QueryFacts & { cloud?: HostCloud } {
    const tree = this.#live();
    if (queries === "self") return { size: tree.size, isSelf: true };
    const cloud = checkCloud(queries, "queries", tree.dimensions);
    checkSameDimensions(tree, cloud);
    return { size: cloud.size, isSelf: false, cloud };
  }

  #search<T>(
    { size, cloud }: { size: number; cloud?: HostCloud },
    options: CallOptions | undefined,
    work: (job: PointJob, queries: Tree) => Promise<T>,
  ): Promise<T> {
    return this.#cpu.run(kernels, size >= LARGE_CLOUD_POINTS, options, async (job) => {
      const queries = cloud ? await buildTree(job, cloud, 0.15) : this.#tree;
      selectTree(job, this.#tree, queries);
      return work(job, queries);
    });
  }

  async nearest(input: Queries, options?: NearestOptions): Promise<Neighbors> {
    const facts = this.#checkQueries(input);
    const plan = planNearest(facts, options);
    const [pairs, out, inputs] = [facts.size * plan.k, options?.out, [facts.cloud?.positions]];
    const result = {
      indices: resultFor(this.#cpu, "int32", pairs, out, (old) => old.indices, inputs),
      distances: resultFor(this.#cpu, "float32", pairs, out, (old) => old.distances, inputs),
    };
    await this.#search(facts, options, async (job, queries) => {
      await mapPages(job, out, result.indices, result.distances);
      await findNearest(job, queries, plan, result);
    });
    return result;
  }

  nearestTo(point: Point, options?: NearestToOptions): Neighbors {
    const place = checkPoint("point", point, this.#live().dimensions);
    return this.#single.nearest(place, planNearestTo(options));
  }

  withinOf(point: Point, options: WithinOfOptions): Nearby {
    const place = checkPoint("point", point, this.#live().dimensions);
    return this.#single.within(place, planWithinOf(options));
  }

  inBoxOf(box: Box): Int32Array {
    return this.#single.inBox(checkBox(box, this.#live().dimensions));
  }

  alongRay(origin: Point, direction: Point, options: AlongRayOptions): RayHit | undefined {
    const ray = checkRay(origin, direction, this.#live().dimensions);
    return this.#single.alongRay(ray, planAlongRay(options));
  }

  async within(input: Queries, options: WithinOptions): Promise<NeighborLists> {
    const facts = this.#checkQueries(input);
    const plan = planWithin(facts, options);
    const arrayFor = arraysFrom(options.out, facts.cloud?.positions);
    return this.#search(facts, options, (job, queries) => findWithin(job, queries, plan, arrayFor));
  }

  async count(input: Queries, options: CountOptions): Promise<Uint32Array> {
    const facts = this.#checkQueries(input);
    const plan = planCount(facts, options);
    const inputs = [facts.cloud?.positions];
    const counts = resultFor(this.#cpu, "uint32", facts.size, options.out, (old) => old, inputs);
    await this.#search(facts, options, async (job, queries) =>
      countsByIndex(job, queries, await countByPosition(job, queries, plan, 1), counts),
    );
    return counts;
  }

  async inBox(boxes: ArrayLike<number>, options?: CallOptions<IndexLists>): Promise<IndexLists> {
    const { dimensions } = this.#live();
    const given = checkBoxes(boxes, dimensions);
    const { out } = checkOptions("inBox", options, []);
    const corners = new Float64Array((given.length / dimensions) * 3);
    given.forEach(
      (value, at) => (corners[3 * Math.floor(at / dimensions) + (at % dimensions)] = value),
    );
    return this.#search({ size: corners.length / 6 }, options, (job) =>
      findInBoxes(job, corners, arraysFrom(out)),
    );
  }

  async toBytes(): Promise<Uint8Array<ArrayBuffer>> {
    return encodeOctreeBytes(cloudOf(this.#space.heap, this.#live()));
  }

  dispose(): void {
    if (dropped.unregister(this)) release(this.#space, this.#tree);
    this.#weight = undefined;
  }

  [DISPOSE](): void {
    this.dispose();
  }
}
