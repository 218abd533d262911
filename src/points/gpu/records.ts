// Sorts points along a Morton curve. Cells that stay crowded are keyed again within their own
// boxes, round after round, so that one far outlier cannot put a whole cloud into one leaf.
import type { Slice } from "../../gpu/buffers.js";
import type { Arguments } from "../../gpu/encoder.js";
import { listPlaces } from "../../gpu/flags.js";
import { type GpuJob, GROUP_SIZE } from "../../gpu/job.js";
import { scan } from "../../gpu/scan.js";
import { sortPairs } from "../../gpu/sort.js";
import * as shaders from "../shaders.generated.js";
import type { DeviceCloud } from "./cloud.js";
import { type Bits, type Frame, frameUniforms, isLossless, type Survey } from "./frame.js";
import { TUNING } from "./tuning.js";

/** The records of `frame.wgsl`, in Morton order, with the finite ones first. */
export interface Records {
  readonly points: Slice;
  readonly size: number;
  readonly full: boolean;
  readonly bits: Bits;
}

const KEY_BITS = 32;
const ITEMS_EACH = 8;

export function recordBytes({ full }: { full: boolean }): number {
  return full ? 48 : 16;
}

function sortCrowds(
  job: GpuJob,
  args: Arguments,
  { count, crowds, round }: { count: number; crowds: number; round: number },
): void {
  const constants = { FIRST: round === 0, ITEMS_EACH, LEAF_POINTS: TUNING.leafPoints };
  const bounds = job.zeros(24 * crowds);
  const bounding = { ...args, totals: bounds, items: { count } };
  job.dispatch(
    shaders.boundCrowds,
    Math.ceil(count / ITEMS_EACH / GROUP_SIZE),
    bounding,
    constants,
  );
  const cellBits = KEY_BITS - Math.max(Math.ceil(Math.log2(crowds)), 1);
  const keyed = { ...args, bounds, round: { cellBits, firstLevel: 1 + round * KEY_BITS } };
  const unsorted = job.scratch(8 * count);
  job.forEach(shaders.keyCrowds, count, { ...keyed, pairs: unsorted }, constants);
  const pairs = sortPairs(job, unsorted, count);
  job.forEach(shaders.splitCrowds, count, { ...keyed, pairs }, constants);
  job.release(bounds, pairs);
}

async function orderPoints(
  job: GpuJob,
  records: Slice,
  size: number,
  finite: number,
): Promise<Record<"order" | "levels", Slice>> {
  const args = { records, order: job.scratch(4 * size), levels: job.scratch(4 * size) };
  const constants = { LEAF_POINTS: TUNING.leafPoints };
  if (size > 0) sortCrowds(job, args, { count: size, crowds: 2, round: 0 });
  for (let round = 1; finite > TUNING.leafPoints; round++) {
    const [flags, crowdCount] = [job.scratch(4 * finite + 4), job.zeros(4)];
    job.forEach(shaders.flagCrowds, finite, { ...args, flags, crowdCount }, constants);
    const [crowds] = await job.readWords(crowdCount, 1);
    if (crowds === 0) {
      job.release(flags, crowdCount);
      break;
    }
    scan(job, flags, finite + 1);
    const [count] = await job.readWords(flags, 1, finite);
    const places = listPlaces(job, flags, finite, count);
    job.forEach(shaders.flagCrowdStarts, count, { ...args, places, flags }, constants);
    scan(job, flags, count + 1);
    sortCrowds(job, { ...args, places, crowdRanks: flags }, { count, crowds, round });
    job.release(flags, crowdCount, places);
  }
  return args;
}

/** `allocate` gives the records their memory. The caller releases `levels`. */
export async function sortRecords(
  job: GpuJob,
  cloud: DeviceCloud,
  surveyed: Survey,
  frame: Frame,
  allocate: (bytes: number) => Slice,
): Promise<Records & { levels: Slice }> {
  const { size } = cloud;
  const full = !isLossless(surveyed, frame);
  const args = { ...cloud.args, frame: frameUniforms(frame) };
  const constants = { ...cloud.constants, FULL: full, ORDERED: false };
  const unsorted = job.scratch(16 * size);
  job.forEach(shaders.placePoints, size, { ...args, records: unsorted }, constants);
  const { order, levels } = await orderPoints(job, unsorted, size, surveyed.finite);
  job.release(unsorted);

  const points = allocate(size * recordBytes({ full }));
  const ordered = { ...args, order, records: points };
  job.forEach(shaders.placePoints, size, ordered, { ...constants, ORDERED: true });
  job.release(order, cloud.copy);
  return { points, size, full, bits: { top: surveyed.top, bottom: surveyed.bottom }, levels };
}
