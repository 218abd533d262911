// IDW on the CPU. The search kernels weigh each query's neighbours as soon as they have found them.
import type { HostCloud } from "../../core/cloud.js";
import type { CallOptions } from "../../core/options.js";
import { aligned } from "../../cpu/heap.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { LARGE_CLOUD_POINTS } from "../cpu/octree.js";
import { scratchBytesFor, searchRows, selectTree } from "../cpu/search.js";
import { buildTree, indexReader, type PointJob, type Tree } from "../cpu/tree.js";
import { kernels } from "../kernels.generated.js";
import { Action } from "../kernels/action.js";
import { BAND_COLUMNS, BAND_ROWS, PATCH_BYTES } from "../kernels/layout.js";
import { hullOfCloud, spansOf } from "./hull.js";
import { IDW_NEIGHBORS, type MapFilling } from "./plan.js";

function placed(job: PointJob, values: Uint8Array | Int32Array | Float64Array): number {
  const address = job.allocate(values.byteLength);
  job.write(address, values);
  return address;
}

/** A tree in x and y of the points that are interpolated. Every point's z goes to `values`. */
function sourceTree(
  job: PointJob,
  cloud: HostCloud,
  values: number,
  isGround: Uint8Array | undefined,
): Promise<Tree> {
  return buildTree(job, cloud, 0.3, { values, chosen: isGround ? placed(job, isGround) : 0 });
}

/** Pixels are searched together in patches, which are small where each pixel covers many points. */
function patchFor(pointsPerPixel: number): { patchColumns: number; patchRows: number } {
  if (pointsPerPixel > 24) return { patchColumns: 1, patchRows: 1 };
  if (pointsPerPixel > 6) return { patchColumns: 3, patchRows: 2 };
  return { patchColumns: pointsPerPixel > 1.5 ? 4 : 8, patchRows: BAND_ROWS };
}

export function fillMap(
  cpu: CpuCaller,
  cloud: HostCloud,
  isGround: Uint8Array | undefined,
  { axes, isWide, takesAll, maxDistance }: MapFilling,
  map: Float32Array | Float64Array,
): Promise<void> {
  const [width, height] = axes.map(({ count }) => count);
  const isLarge = Math.max(cloud.size, map.length) >= LARGE_CLOUD_POINTS;
  return cpu.run(kernels, isLarge, undefined, async (job) => {
    const spans = placed(job, spansOf(hullOfCloud(cloud), axes));
    const tree = await sourceTree(job, cloud, job.allocate(8 * cloud.size), isGround);
    const numbers = axes.map(({ first, side, shift }) => [first + 0.5, side, shift]);
    const lattice = placed(job, Float64Array.from(numbers.flat()));
    selectTree(job, tree);
    job.set({ action: Action.Pixel, k: IDW_NEIGHBORS, radius: maxDistance, queries: 0 });
    job.set({ spans, lattice, width, height, isWideMap: isWide, takesAll });
    job.set(patchFor(tree.finite / map.length));
    const [across, rowBytes] = [
      Math.ceil(width / BAND_COLUMNS),
      BAND_COLUMNS * map.BYTES_PER_ELEMENT,
    ];
    /** Each row of a task's band, with its address in the slot. */
    const rowsOf = (task: number, slot: number): [number, typeof map][] => {
      const [top, left] = [BAND_ROWS * Math.floor(task / across), BAND_COLUMNS * (task % across)];
      const right = Math.min(left + BAND_COLUMNS, width);
      return Array.from({ length: Math.min(BAND_ROWS, height - top) }, (_, row) => [
        slot + PATCH_BYTES + row * rowBytes,
        map.subarray((top + row) * width + left, (top + row) * width + right),
      ]);
    };
    await job.run({
      kernel: "fillPixels",
      tasks: across * Math.ceil(height / BAND_ROWS),
      share: 1,
      slotBytes: aligned(PATCH_BYTES + BAND_ROWS * rowBytes),
      scratchBytes: scratchBytesFor(IDW_NEIGHBORS),
      fill: (task, slot) => rowsOf(task, slot).forEach((row) => job.write(...row)),
      drain: (task, slot) => rowsOf(task, slot).forEach((row) => job.read(...row)),
    });
  });
}

/** Fills `result`, and returns the number of finite ground points. */
export function measureHeights(
  cpu: CpuCaller,
  cloud: HostCloud,
  isGround: Uint8Array,
  result: { isGround: Uint8Array; height: Float32Array },
  options: CallOptions | undefined,
): Promise<number> {
  return cpu.run(kernels, cloud.size >= LARGE_CLOUD_POINTS, options, async (job) => {
    const values = job.allocate(8 * cloud.size);
    const tree = await sourceTree(job, cloud, values, isGround);
    const queries = await buildTree(job, cloud, 0.3, { values, chosen: 0 });
    const staged = job.allocate(4 * cloud.size);
    job.heap.view("float32", staged, cloud.size).fill(NaN);
    selectTree(job, tree, queries);
    job.set({ staged });
    await searchRows(job, queries, { action: Action.Height, k: IDW_NEIGHBORS, share: 1 });
    await job.deliver(staged, result.height);
    const indexAt = indexReader(job.heap, tree);
    result.isGround.fill(0);
    for (let position = 0; position < tree.finite; position++)
      result.isGround[indexAt(position)] = 1;
    return tree.finite;
  });
}
