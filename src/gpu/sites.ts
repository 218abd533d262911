import { bytesOf } from "../core/dtype.js";
import type { DeviceGrid } from "./grids.js";
import type { GpuJob } from "./job.js";
import { forEachSpan, type Paged } from "./paged.js";
import * as shaders from "./shaders.generated.js";

export interface SiteNumbering {
  /**
   * The number in `sites` that refers to the grid's first cell, which is 0 or 1. The number before
   * it means that there is no site.
   */
  readonly firstSite: number;
  /** A cell with no site keeps its own value. Otherwise it gets 0. */
  readonly keepsOwn: boolean;
}

/** Gives each cell the value that the grid has at the cell that `sites` names for it. */
export function copyFromSites(
  job: GpuJob,
  grid: DeviceGrid,
  sites: Paged,
  numbering: SiteNumbering,
  result: Paged,
): void {
  const CELL_BYTES = bytesOf(grid.dtype);
  const pageCells = grid.array.pageBytes / CELL_BYTES;
  forEachSpan(job, grid.cells, (count, span, first) => {
    grid.array.pages.forEach((page, index) => {
      const spreading = {
        ...numbering,
        span: [first, first + count],
        page: [index * pageCells, (index + 1) * pageCells],
      };
      const args = { page, sites: span(sites, 4), spread: span(result, CELL_BYTES), spreading };
      job.forEach(shaders.copyFromSites, Math.ceil((count * CELL_BYTES) / 4), args, { CELL_BYTES });
    });
  });
}
