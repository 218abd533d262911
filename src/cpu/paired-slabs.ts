import type { HostGrid } from "../core/grid.js";
import { slabsOf } from "./cells.js";
import type { CpuJob } from "./job.js";

/** As `slabsOf`, for two grids of one shape. The second's slab follows a whole slab of the first. */
export function pairedSlabsOf(
  job: CpuJob,
  first: HostGrid,
  second: HostGrid,
): ReturnType<typeof slabsOf> {
  const [own, other] = [slabsOf(job, first), slabsOf(job, second)];
  return {
    tasks: own.tasks,
    slotBytes: own.slotBytes + other.slotBytes,
    fill(slab, slot) {
      own.fill(slab, slot);
      other.fill(slab, slot + own.slotBytes);
    },
  };
}
