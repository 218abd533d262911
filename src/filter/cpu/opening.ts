import { bytesOf, isFloat, type TypedArray } from "../../core/dtype.js";
import type { HostGrid } from "../../core/grid.js";
import { setCells, slabsInto, slabsOf } from "../../cpu/cells.js";
import type { Opening } from "../opening.js";
import { type FilterJob, filterLines } from "./strips.js";

/** Writes how far each cell lies from the grid's opening. */
export async function subtractOpening(
  job: FilterJob,
  grid: HostGrid,
  { reaches, periodic, isClosing }: Opening,
  data: TypedArray,
): Promise<void> {
  const cellBytes = bytesOf(grid.dtype);
  const slabs = slabsOf(job, grid);
  const erode = async (): Promise<void> => {
    for (const [axis, reach] of reaches.entries()) {
      const filter = {
        axis,
        reach,
        wraps: periodic[axis],
        cellBytes,
        scratchCellBytes: cellBytes,
        share: 0.2,
      };
      if (reach > 0) await filterLines(job, grid, { kernel: "takeMinima", ...filter });
    }
  };
  setCells(job, grid);
  job.set({ field: job.allocate(cellBytes * grid.cells), reverses: isClosing });
  await job.run({ ...slabs, kernel: "writeKeys", share: 0.1 });
  await erode();
  await job.run({
    ...slabs,
    kernel: "reverseKeys",
    fill: isFloat(grid.dtype) ? slabs.fill : undefined,
  });
  await erode();
  await job.run({ ...slabs, kernel: "subtractKeys", share: 1, results: slabsInto(grid, data) });
}
