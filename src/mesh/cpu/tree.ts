// The public mesh tree of the CPU engine.
import { sortPairs } from "../../boxes/cpu.js";
import { checkCloud, type HostCloud, type Points } from "../../core/cloud.js";
import { checkDeclared, type OptionsOf } from "../../core/declarations.js";
import type { ArrayOf, DType, TypedArray } from "../../core/dtype.js";
import { DISPOSE } from "../../core/engine.js";
import { invalid } from "../../core/errors.js";
import { type CallOptions, checkKeys, checkOptions } from "../../core/options.js";
import { resultFor } from "../../cpu/results.js";
import { Cpu, type CpuCaller, inTurn } from "../../cpu/runtime.js";
import type { Instance, Space } from "../../cpu/space.js";
import type { Point } from "../../points/octree.js";
import { checkPoint, checkRay } from "../../points/plan.js";
import { type Kernel, kernels, type Uniform } from "../kernels.generated.js";
import { QUERY_KEY_BITS, SINGLE_BYTES, SEARCH_BYTES, TASK_QUERIES } from "../kernels/layout.js";
import {
  checkRays,
  checkSpatial,
  CLOSEST_OPTIONS,
  type ClosestOptions,
  type MeshFacts,
  type MeshHit,
  type MeshHits,
  type MeshTree,
  planClosest,
  planRaycast,
  RAYCAST_OPTIONS,
  type RaycastOptions,
  type Rays,
  registerMeshTree,
  type SearchPlan,
} from "../tree.js";
import { findSides, type Sides, type StoredTree } from "./build.js";
import { type MeshJob, setPoints, storedPart, tasksFor } from "./job.js";

/** With fewer queries than this, one thread finishes before the workers could start to help. */
export const MANY_QUERIES = 16_384;
/** Queries are sorted and answered in batches of this many, which bounds the memory. */
const BATCH_QUERIES = 2 ** 21;

type Search = "findClosest" | "findInside" | "castRays";
type Results = Partial<
  Record<`found${"Distances" | "Positions" | "Triangles" | "Normals"}`, TypedArray>
>;

/** Frees a tree after the calls that may still use it. */
function release({ heap }: Space, blocks: number[]): void {
  void inTurn(() => blocks.forEach((address) => heap.free(address)));
}

const dropped = new FinalizationRegistry<[Space, number[]]>((held) => release(...held));

async function searchBatch(
  job: MeshJob,
  kernel: Search,
  [queries, directions]: HostCloud[],
  results: Results,
  first: number,
): Promise<void> {
  const count = Math.min(BATCH_QUERIES, queries.size - first);
  const blocks = [await setPoints(job, queries, first, count)];
  if (directions) {
    blocks.push(await storedPart(job, directions, first, count));
    const directionsAreDoubles = directions.dtype === "float64";
    job.set({ directions: blocks[1], directionStride: directions.stride, directionsAreDoubles });
  }
  const unsorted = job.allocate(8 * count);
  job.set({ pairs: unsorted, foundNormals: 0 });
  await job.run({ kernel: "keyPoints", tasks: tasksFor(count) });
  const pairs = await sortPairs(job, unsorted, count, QUERY_KEY_BITS);
  job.set({ pairs });
  const parts = Object.entries(results).map(([name, array]) => {
    const each = array.length / queries.size;
    const part = array.subarray(first * each, (first + count) * each);
    const address = job.allocate(part.byteLength);
    job.set({ [name]: address });
    return [address, part] as const;
  });
  const share = count / (queries.size - first);
  await job.run({
    kernel,
    tasks: Math.ceil(count / TASK_QUERIES),
    share,
    scratchBytes: SEARCH_BYTES,
  });
  for (const [address, part] of parts) await job.deliver(address, part);
  job.free(...blocks, pairs, ...parts.map(([address]) => address));
}

export class CpuMeshTree implements MeshTree {
  readonly size: number;
  readonly closed: boolean;
  readonly box: MeshFacts["box"];
  readonly #cpu: Cpu;
  readonly #space: Space<Kernel, Uniform>;
  readonly #tree: StoredTree;
  readonly #blocks: number[];
  /** The memory of a single query. */
  readonly #single: number;
  #sides?: Sides;
  #isDisposed = false;

  constructor(cpu: CpuCaller, job: MeshJob, tree: StoredTree) {
    ({ size: this.size, closed: this.closed, box: this.box } = this.#tree = tree);
    this.#cpu = new Cpu(cpu.threads, cpu.shared, cpu.lastCall);
    this.#space = job.space;
    this.#single = job.allocate(SINGLE_BYTES + SEARCH_BYTES);
    this.#blocks = [...Object.values(tree.blocks), this.#single];
    job.keep(...this.#blocks);
    dropped.register(this, [job.space, this.#blocks], this);
    registerMeshTree(this);
  }

  #checkAlive(): void {
    if (this.#isDisposed) throw invalid("this tree is disposed: build it again");
  }

  #select(
    instance: Instance<Kernel, Uniform>,
    { maxDistance, signed = false }: Omit<SearchPlan, "normals">,
  ): void {
    const { blocks, uniforms } = this.#tree;
    instance.set(blocks);
    instance.set(uniforms);
    instance.set({ maxDistance, isSigned: signed });
    if (this.closed || !signed) return;
    if (!this.#sides) {
      this.#sides = findSides(instance, this.#space.heap, this.size);
      this.#blocks.push(this.#sides.turns, this.#sides.rim);
    }
    instance.set(this.#sides);
  }

  #search(
    kernel: Search,
    clouds: HostCloud[],
    plan: SearchPlan,
    results: Results,
    options?: CallOptions,
  ): Promise<void> {
    const [{ size }] = clouds;
    this.#checkAlive();
    return this.#cpu.run(kernels, size >= MANY_QUERIES, options, async (job) => {
      this.#select(job.space.forJobs, plan);
      job.set({ foundAreDoubles: results.foundPositions instanceof Float64Array });
      for (let first = 0; first < size; first += BATCH_QUERIES) {
        await searchBatch(job, kernel, clouds, results, first);
      }
    });
  }

  async #findHits(
    kernel: Search,
    clouds: HostCloud[],
    plan: SearchPlan,
    options?: CallOptions<MeshHits>,
  ): Promise<MeshHits> {
    const [{ size, dtype }] = clouds;
    const inputs = clouds.map(({ positions }) => positions);
    const part = <D extends DType>(name: keyof MeshHits, type: D, each: number): ArrayOf<D> =>
      resultFor(this.#cpu, type, each * size, options?.out, (out) => out[name], inputs);
    const hits = {
      distances: part("distances", "float32", 1),
      positions: part("positions", this.#tree.isDouble ? "float64" : dtype, 3),
      triangles: part("triangles", "int32", 1),
      ...(plan.normals && { normals: part("normals", "float32", 3) }),
    };
    const results = {
      foundDistances: hits.distances,
      foundPositions: hits.positions,
      foundTriangles: hits.triangles,
      ...(hits.normals && { foundNormals: hits.normals }),
    };
    await this.#search(kernel, clouds, plan, results, options);
    return hits;
  }

  async closest(points: Points, options?: ClosestOptions): Promise<MeshHits> {
    const queries = checkSpatial(checkCloud(points), "points");
    return this.#findHits("findClosest", [queries], planClosest(options), options);
  }

  async contains(points: Points, options?: CallOptions<Uint8Array>): Promise<Uint8Array> {
    const queries = checkSpatial(checkCloud(points), "points");
    const { out } = checkOptions("contains", options, []);
    const flags = resultFor(this.#cpu, "uint8", queries.size, out, (same) => same, [
      queries.positions,
    ]);
    const plan = { maxDistance: Infinity, normals: false, signed: true };
    await this.#search("findInside", [queries], plan, { foundDistances: flags }, options);
    return flags;
  }

  async raycast(rays: Rays, options?: RaycastOptions): Promise<MeshHits> {
    const clouds = checkRays<Points, HostCloud>(rays, (points, name) => checkCloud(points, name));
    return this.#findHits("castRays", clouds, planRaycast(options), options);
  }

  /** Runs a kernel on one query. Gives its memory: six numbers, a position, a pair, a distance, a triangle and a normal. */
  #answer(kernel: Search, numbers: number[], plan: Omit<SearchPlan, "normals">): DataView {
    this.#checkAlive();
    const [{ forSyncCalls: instance, heap }, at] = [this.#space, this.#single];
    this.#select(instance, plan);
    heap
      .view("float64", at, SINGLE_BYTES / 8)
      .fill(0)
      .set(numbers);
    instance.set({
      points: at,
      directions: at + 24,
      foundPositions: at + 48,
      pairs: at + 72,
      foundDistances: at + 80,
      foundTriangles: at + 84,
      foundNormals: at + 88,
      pointCount: 1,
      pointsAreDoubles: true,
      directionsAreDoubles: true,
      foundAreDoubles: true,
    });
    instance.kernels[kernel](0, 0, at + SINGLE_BYTES);
    return new DataView(heap.memory.buffer, at, SINGLE_BYTES);
  }

  #hit(kernel: Search, numbers: number[], plan: SearchPlan): MeshHit | undefined {
    const found = this.#answer(kernel, numbers, plan);
    const triangle = found.getInt32(84, true);
    if (triangle < 0) return undefined;
    return {
      distance: found.getFloat32(80, true),
      position: [48, 56, 64].map((at) => found.getFloat64(at, true)),
      triangle,
      ...(plan.normals && { normal: [88, 92, 96].map((at) => found.getFloat32(at, true)) }),
    };
  }

  closestTo(point: Point, options?: OptionsOf<typeof CLOSEST_OPTIONS>): MeshHit | undefined {
    const given = checkKeys("closestTo", options, Object.keys(CLOSEST_OPTIONS));
    return this.#hit(
      "findClosest",
      checkPoint("point", point, 3),
      checkDeclared(given, CLOSEST_OPTIONS),
    );
  }

  containsPoint(point: Point): boolean {
    const plan = { maxDistance: Infinity, signed: true };
    return this.#answer("findInside", checkPoint("point", point, 3), plan).getUint8(80) === 1;
  }

  castRay(
    origin: Point,
    direction: Point,
    options?: OptionsOf<typeof RAYCAST_OPTIONS>,
  ): MeshHit | undefined {
    const given = checkKeys("castRay", options, Object.keys(RAYCAST_OPTIONS));
    return this.#hit(
      "castRays",
      checkRay(origin, direction, 3),
      checkDeclared(given, RAYCAST_OPTIONS),
    );
  }

  dispose(): void {
    if (this.#isDisposed) return;
    this.#isDisposed = true;
    dropped.unregister(this);
    release(this.#space, this.#blocks);
  }

  [DISPOSE](): void {
    this.dispose();
  }
}
