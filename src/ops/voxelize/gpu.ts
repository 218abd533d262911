import type { Points } from "../../core/cloud.js";
import { bytesOf } from "../../core/dtype.js";
import { hasIndices, type Mesh } from "../../core/mesh.js";
import { roundUp, subslice } from "../../gpu/buffers.js";
import type { AnyGrid, GpuCloud } from "../../gpu/handles.js";
import type { GpuJob } from "../../gpu/job.js";
import type { Paged } from "../../gpu/paged.js";
import { gridResult } from "../../gpu/results.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import {
  boxOfPoints,
  buildTree,
  checkMeshInput,
  type DeviceTree,
  type GpuMesh,
  type MeshInput,
  sidesOf,
} from "../../mesh/gpu/build.js";
import { checkBinding } from "../../mesh/gpu/results.js";
import { findDistances, findSides, queriesAtOnce } from "../../mesh/gpu/search.js";
import { countInVoxels, placeVoxels } from "../../mesh/shaders.generated.js";
import { checkSpatial } from "../../mesh/tree.js";
import {
  checkCloudInput,
  checkFits,
  cloudToDevice,
  type DeviceCloud,
} from "../../points/gpu/cloud.js";
import { doubleWords } from "../../points/gpu/frame.js";
import {
  planVoxelize,
  type VoxelGrid,
  type VoxelizeOptions,
  type VoxelizePlan,
  type Voxels,
  voxelsAround,
} from "./plan.js";

/** The places of `cube.wgsl` for the centres along x, then along y, and then along z. */
function centresOf(
  { origin, exponent }: DeviceTree,
  { first, shape, spacing }: VoxelGrid,
): Float32Array {
  const exact = shape.toReversed().flatMap((side, axis) =>
    Array.from({ length: side }, (_, voxel) => {
      const place = ((first[axis] + voxel + 0.5) * spacing[0] - origin[axis]) * 2 ** -exponent;
      return Math.min(Math.max(place, -(2 ** 56)), 2 ** 56);
    }),
  );
  const places = Float32Array.from(exact);
  const bits = new Uint32Array(places.buffer);
  exact.forEach((place, at) => (bits[at] -= Number(Math.abs(places[at]) > Math.abs(place))));
  return places;
}

async function sampleMesh(
  job: GpuJob,
  built: DeviceTree,
  voxels: VoxelGrid,
  plan: VoxelizePlan,
  { pages, pageBytes }: Paged,
): Promise<void> {
  const tree = built.closed ? built : { ...built, sides: await sidesOf(job, built) };
  const [[depth, height, width], size, most] = [
    voxels.shape,
    bytesOf(plan.dtype),
    queriesAtOnce(job, 0),
  ];
  checkBinding(job, 4 * (depth + height + width), "the sides of the grid");
  const centres = await job.table(centresOf(tree, voxels));
  for (const [index, page] of pages.entries()) {
    const start = (index * pageBytes) / size;
    const end = Math.min(start + pageBytes / size, voxels.cells);
    for (let first = start; first < end; first += most) {
      const count = Math.min(most, end - first);
      await job.scoped(async () => {
        const slices = { places: job.scratch(16 * count), pairs: job.scratch(8 * count) };
        const target = subslice(page, (first - start) * size, roundUp(count * size, 16));
        job.forEach(placeVoxels, count, { ...slices, centres, span: { first, width, height } });
        if (!plan.signed) return findSides(job, tree, { count, slices }, target);
        await findDistances(
          job,
          tree,
          { count, slices },
          { maxDistance: Infinity, signed: true },
          target,
        );
      });
      await job.settle();
      job.progress((first + count) / voxels.cells);
    }
  }
}

function countPoints(
  job: GpuJob,
  cloud: DeviceCloud,
  { first, shape, spacing }: VoxelGrid,
  { pages, pageBytes }: Paged,
): void {
  const lattice = {
    firstXy: doubleWords(first[0] + 0, first[1] + 0),
    firstZ: doubleWords(first[2] + 0),
    side: doubleWords(spacing[0]),
    size: shape.toReversed(),
  };
  pages.forEach((counts, index) => {
    const voxels = { ...lattice, pageStart: (index * pageBytes) / 4 };
    job.clear(counts);
    job.forEach(countInVoxels, cloud.size, { ...cloud.args, counts, voxels }, cloud.constants);
  });
}

export async function voxelize(
  gpu: GpuCaller,
  input: Mesh | GpuMesh | Points | GpuCloud,
  options: VoxelizeOptions<unknown>,
): Promise<Voxels<AnyGrid>> {
  const plan = planVoxelize(hasIndices(input), options);
  const given = plan.isMesh
    ? checkMeshInput(gpu.context, input as Mesh)
    : checkSpatial(checkCloudInput(gpu.context, input as Points), "points");
  checkFits(gpu.context, given, 0);
  return gpu.run(options, async (job) => {
    const made = plan.isMesh
      ? await buildTree(job, given as MeshInput)
      : await cloudToDevice(job, given, 0, given.size);
    const voxels = voxelsAround("box" in made ? made.box : await boxOfPoints(job, made), plan);
    const { array, deliver } = gridResult(job, given.source, voxels, plan.dtype, options.out);
    if ("box" in made) await sampleMesh(job, made, voxels, plan, array);
    else countPoints(job, made, voxels, array);
    return Object.assign(await deliver(), { meta: voxels.meta }) as Voxels<AnyGrid>;
  });
}
