// Builds the tree of a mesh on the GPU.
import { buildBoxTree } from "../../boxes/gpu.js";
import { NODE_BYTES } from "../../boxes/kernels/layout.js";
import { leavesFor } from "../../boxes/tree.js";
import { invalid } from "../../core/errors.js";
import {
  checkIndexCount,
  checkIndices,
  checkMesh,
  faultyTriangle,
  type Mesh,
} from "../../core/mesh.js";
import { Cpu } from "../../cpu/runtime.js";
import type { Slice } from "../../gpu/buffers.js";
import type { GpuContext } from "../../gpu/context.js";
import type { Uniforms } from "../../gpu/encoder.js";
import { checkHandle, type GpuArray, type GpuCloud, isHandle } from "../../gpu/handles.js";
import type { GpuJob } from "../../gpu/job.js";
import { sortPairs } from "../../gpu/sort.js";
import {
  checkCloudInput,
  checkFits,
  type CloudInput,
  cloudToDevice,
  type DeviceCloud,
} from "../../points/gpu/cloud.js";
import { doubleWords } from "../../points/gpu/frame.js";
import { findSides, rimBytesFor } from "../cpu/build.js";
import { kernels } from "../kernels.generated.js";
import { LEAF_TRIANGLES } from "../kernels/layout.js";
import { boundFinite, boundTriangles, keyTriangles, placeInCube } from "../shaders.generated.js";
import {
  boxOfParts,
  checkSpatial,
  checkTreeSize,
  type Cube,
  cubeAround,
  type MeshFacts,
} from "../tree.js";
import { checkBinding } from "./results.js";

/** A mesh that stays on the GPU. Its buffers can be bound as a vertex and an index buffer. */
export interface GpuMesh {
  positions: GpuCloud;
  indices?: GpuArray | Mesh["indices"];
}

export interface MeshInput extends CloudInput {
  readonly indices: Uint32Array | GpuArray;
}

export interface DeviceTree extends MeshFacts, Cube {
  readonly isDouble: boolean;
  readonly leaves: number;
  /** The uniforms of `cube.wgsl`. */
  readonly cube: Uniforms;
  readonly slices: Record<"nodes" | "triangles" | "order", Slice>;
}

/** Queries are sorted by this many bits, which is three digits of the GPU's sort. */
export const KEY_BITS = 24;
/** The workgroups that share the points, for each side of their box. */
const SHARES = 64;
const TRIANGLE_BYTES = 48;

export function checkMeshInput(context: GpuContext, mesh: Mesh | GpuMesh): MeshInput {
  if (!isHandle(mesh?.positions)) {
    const { positions, ...layout } = checkMesh(mesh as Mesh);
    return { ...layout, source: positions };
  }
  const cloud = checkSpatial(
    checkCloudInput(context, mesh.positions, "mesh.positions"),
    "mesh.positions",
  );
  const { indices } = mesh;
  if (!isHandle(indices)) return { ...cloud, indices: checkIndices(indices, cloud.size, "mesh") };
  checkHandle(context, indices, "mesh.indices", "GpuArray");
  if (!indices.dtype.endsWith("int32"))
    throw invalid(`mesh.indices must be uint32, but is ${indices.dtype}`);
  checkIndexCount(indices.length, "mesh");
  return { ...cloud, indices };
}

export async function boxOfPoints(
  job: GpuJob,
  { size, args, constants }: DeviceCloud,
): Promise<MeshFacts["box"]> {
  const parts = job.scratch(48 * SHARES);
  job.dispatch(
    boundFinite,
    6 * SHARES,
    { ...args, parts, items: { count: size } },
    { ...constants, SHARES },
  );
  return boxOfParts(await job.download(parts, new Float64Array(6 * SHARES)));
}

/** Gives the points' places and, unless they are directions, their unsorted pairs. */
export function placePoints(
  job: GpuJob,
  cube: Uniforms,
  { size, args, constants }: DeviceCloud,
  areDirections = false,
): Record<"places" | "pairs", Slice> {
  const placed = {
    places: job.scratch(16 * size),
    pairs: job.scratch(areDirections ? 8 : 8 * size),
  };
  job.forEach(
    placeInCube,
    size,
    { ...args, ...placed, cube, placing: { areDirections } },
    { ...constants, KEY_BITS },
  );
  return placed;
}

export async function buildTree(job: GpuJob, mesh: MeshInput): Promise<DeviceTree> {
  const triangleCount = mesh.indices.length / 3;
  checkTreeSize(triangleCount);
  checkFits(job.context, mesh, 16);
  const leaves = leavesFor(triangleCount, LEAF_TRIANGLES);
  checkBinding(
    job,
    Math.max(TRIANGLE_BYTES * triangleCount, 2 * NODE_BYTES * leaves),
    `${triangleCount} triangles`,
  );
  const vertices = await cloudToDevice(job, mesh, 0, mesh.size);
  const indices = isHandle(mesh.indices)
    ? { buffer: mesh.indices.buffer, offset: 0, size: 12 * triangleCount }
    : await job.upload(mesh.indices, job.allocate(12 * triangleCount));
  const box = await boxOfPoints(job, vertices);
  if (box.min[0] === Infinity) throw faultyTriangle(0, mesh.size);
  const { origin, exponent } = cubeAround(box);
  const [originXy, originZ] = [doubleWords(origin[0], origin[1]), doubleWords(origin[2])];
  const cube = { originXy, originZ, exponent, leaves, triangleCount };
  const { places } = placePoints(job, cube, vertices);
  const [pairs, findings] = [job.scratch(8 * triangleCount), job.zeros(12)];
  job.forEach(keyTriangles, triangleCount, {
    cube,
    places,
    indices,
    pairs,
    findings,
    vertices: { count: mesh.size },
  });
  const [low, high, faulty] = await job.readWords(findings, 3);
  if (faulty) throw faultyTriangle(~faulty, mesh.size);
  job.progress(0.4);
  const order = sortPairs(job, pairs, triangleCount, 30);
  const triangles = job.scratch(TRIANGLE_BYTES * triangleCount);
  const nodes = buildBoxTree(job, leaves, (boxes) => {
    job.forEach(
      boundTriangles,
      leaves,
      { cube, places, indices, order, triangles, nodes: boxes },
      { LEAF_TRIANGLES },
    );
  });
  return {
    ...{ size: triangleCount, closed: !low && !high, box, isDouble: mesh.dtype === "float64" },
    ...{ origin, exponent, leaves, cube, slices: { nodes, triangles, order } },
  };
}

export interface DeviceSides {
  readonly slices: Record<"turns" | "rim", Slice>;
  readonly rimTree: Uniforms;
}

/** Turning the pieces of an open mesh and tracing its rim are work on a graph, and so are done on the host. */
export async function sidesOf(job: GpuJob, { size, slices }: DeviceTree): Promise<DeviceSides> {
  const corners = await job.download(slices.triangles, new Float32Array(12 * size));
  const { turns, rim, leaves } = await new Cpu(1).run(kernels, false, undefined, async (host) => {
    host.set({ triangleCount: size, lattice: await host.store(corners), corners: 0 });
    const sides = findSides(host.space.forJobs, host.heap, size);
    const take = (address: number, bytes: number): Uint8Array => {
      host.heap.free(address);
      return host.heap.view("uint8", address, bytes).slice();
    };
    const { rimLeaves } = sides;
    return {
      turns: take(sides.turns, 4 * size),
      rim: take(sides.rim, rimBytesFor(rimLeaves)),
      leaves: rimLeaves,
    };
  });
  checkBinding(job, rim.length, "the edges of this open mesh's rim");
  return {
    slices: { turns: await job.table(turns), rim: await job.table(rim) },
    rimTree: { leaves },
  };
}
