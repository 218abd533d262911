// The convex hull of each region of an image, from where it starts and ends in each line.
import { ORIGIN } from "../../core/boxes.js";
import { allocate } from "../../core/dtype.js";
import type { RegionTable } from "../../core/table.js";
import type { GpuJob } from "../../gpu/job.js";
import { markExtents, wrapHulls } from "../shaders.generated.js";
import { HULL_WORDS } from "../shapes.js";
import { boxesOf, openBox } from "./boxes.js";
import { checkFits, type DeviceKeys } from "./keys.js";

const CORNER_BYTES_PER_LINE = 16;
/**
 * A label whose pieces lie far apart has many lines. So labels are processed in batches that use at
 * most this much memory.
 */
const BATCH_BYTES = 2 ** 27;

/** `keys` has the key of each row of the table. Gives `HULL_WORDS` a row. */
export async function hullsOnGpu(
  job: GpuJob,
  labels: DeviceKeys,
  keys: Uint32Array,
  { count, boxMin, boxMax }: RegionTable,
): Promise<Uint32Array> {
  const { size, spacing = [1, 1] } = labels.grid;
  const metric = { steps: spacing.map((step) => step / Math.max(...spacing)) };
  const mostLines = Math.min(job.context.bindingBytes, BATCH_BYTES) / CORNER_BYTES_PER_LINE;
  const [found, all] = [allocate("uint32", HULL_WORDS * count), allocate("uint32", 4 * count)];
  for (let first = 0, end = 0; first < count; first = end) {
    let lines = 0;
    for (; end < count; end++) {
      const height = boxMax[2 * end] - boxMin[2 * end] + 1;
      if (end > first && lines + height + 2 > mostLines) break;
      all[4 * end] = keys[end];
      all[4 * end + 1] = lines;
      all[4 * end + 2] = boxMin[2 * end];
      all[4 * end + 3] = height;
      lines += height + 2;
    }
    checkFits(job, lines * CORNER_BYTES_PER_LINE, `the ${lines - 2} lines of one region`);
    await job.scoped(async () => {
      const args = {
        rows: await job.table(all.subarray(4 * first, 4 * end)),
        listing: { count: end - first },
        extents: job.zeros(8 * lines),
        corners: job.scratch(CORNER_BYTES_PER_LINE * lines),
        hulls: job.scratch(4 * HULL_WORDS * (end - first)),
        metric,
      };
      for (const box of boxesOf(job, labels, { start: ORIGIN, size })) {
        await job.scoped(() => openBox(job, box, labels)(markExtents, args));
      }
      job.forEach(wrapHulls, end - first, args);
      await job.download(args.hulls, found.subarray(HULL_WORDS * first, HULL_WORDS * end));
    });
  }
  return found;
}
