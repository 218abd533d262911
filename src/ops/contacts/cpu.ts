import type { TypedArray } from "../../core/dtype.js";
import { checkGrid, type Grid } from "../../core/grid.js";
import { intoColumns } from "../../core/columns.js";
import { LARGE_GRID_CELLS } from "../../cpu/cells.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { tallyOnCpu } from "../../measure/cpu/tally.js";
import { kernels } from "../../measure/kernels.generated.js";
import { keysOf } from "../measure/cpu-keys.js";
import {
  contactColumnsOf,
  type Contacts,
  contactsOf,
  type ContactsOptions,
  planContacts,
} from "./plan.js";

export async function contacts<T extends TypedArray>(
  cpu: CpuCaller,
  labels: Grid<T>,
  options?: ContactsOptions,
): Promise<Contacts<T>> {
  const grid = checkGrid(labels, "labels");
  const counting = planContacts(grid, options);
  return cpu.run(kernels, grid.cells >= LARGE_GRID_CELLS, options, async (job) => {
    const keys = await keysOf(job, grid);
    const records = await tallyOnCpu(job, counting, keys);
    return intoColumns(contactsOf(keys.keying, contactColumnsOf(grid, records)), options?.out, [
      grid.data,
    ]) as Contacts<T>;
  });
}
