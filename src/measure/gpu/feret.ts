import { ORIGIN } from "../../core/boxes.js";
import { allocate } from "../../core/dtype.js";
import type { RegionTable } from "../../core/table.js";
import type { Arguments } from "../../gpu/encoder.js";
import type { GpuJob } from "../../gpu/job.js";
import { feretsOf } from "../feret.js";
import { listSurfaces } from "../shaders.generated.js";
import { joinWords } from "../tally.js";
import { boxesOf, halvesOf, openBox } from "./boxes.js";
import { type DeviceKeys, uploadRows } from "./keys.js";

/** The list has room for one in this many voxels of the volume. A box that has more is halved. */
const VOXELS_PER_CORNER = 16;
const LEAST_ROOM = 1024;
const SAMPLE_BITS = 6;
/** A region's box and known square, for the sieve. */
const BOX_WORDS = 8;
/** Keeps a known square below the true one in float32. */
const SHRINK = 1 - 1e-5;

/** The key and the index of each voxel among which `measure/feret.ts` searches. */
async function listCorners(
  job: GpuJob,
  labels: DeviceKeys,
  sieve: Arguments,
): Promise<Uint32Array> {
  const { size, cells } = labels.grid;
  const wanted = Math.max(cells / VOXELS_PER_CORNER, LEAST_ROOM);
  const room = 2 * Math.floor(Math.min(wanted / 2, job.context.bindingBytes / 16));
  const parts: Uint32Array[] = [];
  for (const waiting = boxesOf(job, labels, { start: ORIGIN, size }); waiting.length > 0;) {
    const box = waiting.pop()!;
    await job.scoped(async () => {
      const args = { ...sieve, listed: job.scratch(8 * room), listLength: job.zeros(4) };
      openBox(job, box, labels)(listSurfaces, args, { CORNERS: true });
      const [count] = await job.readWords(args.listLength, 1);
      if (count <= room) parts.push(await job.readWords(args.listed, 2 * count));
      else waiting.push(...halvesOf(box));
    });
  }
  return parts.length === 1 ? parts[0] : joinWords(parts);
}

/**
 * A sample gives each region a pair that is nearly the longest. Of a large region, few voxels lie even
 * that far from a corner of its box, and only those leave the GPU. `keys` has the key of each row.
 */
export async function feretsOnGpu(
  job: GpuJob,
  labels: DeviceKeys,
  keys: Uint32Array,
  { count, boxMin, boxMax }: RegionTable,
): Promise<Float64Array> {
  const { grid } = labels;
  const longest = Math.max(...(grid.spacing ?? [1]));
  const spacing = (grid.spacing ?? [1, 1, 1]).map((step) => step / longest);
  const feretsWith = async (sieve: Arguments): Promise<Float64Array> =>
    feretsOf(await listCorners(job, labels, sieve), keys, grid);
  const withoutRows = { rows: job.scratch(16), boxes: job.scratch(16), listing: { count: 0 } };
  if (count === 0 || 4 * BOX_WORDS * count > job.context.bindingBytes)
    return feretsWith({ ...withoutRows, sieve: { spacing, sampleBits: 0 } });
  const sieve = { spacing, sampleBits: SAMPLE_BITS };
  const known = await feretsWith({ ...withoutRows, sieve });
  const boxes = allocate("uint32", BOX_WORDS * count);
  const squares = new Float32Array(boxes.buffer);
  for (let row = 0, at = 0; row < count; row++, at += BOX_WORDS) {
    for (let axis = 0; axis < 3; axis++) {
      boxes[at + axis] = boxMin[3 * row + axis];
      boxes[at + 4 + axis] = boxMax[3 * row + axis];
    }
    squares[at + 7] = SHRINK * (known[row] / longest) ** 2;
  }
  return feretsWith({ ...(await uploadRows(job, keys)), boxes: await job.table(boxes), sieve });
}
