import type { TypedArray } from "../../core/dtype.js";
import { checkGrid, type Grid } from "../../core/grid.js";
import { intoColumns } from "../../core/columns.js";
import { maskRule } from "../../core/mask.js";
import { LARGE_GRID_CELLS } from "../../cpu/cells.js";
import { type CpuCaller, nestedIn } from "../../cpu/runtime.js";
import { tallyOnCpu } from "../../measure/cpu/tally.js";
import { throatsOnCpu } from "../../measure/cpu/throats.js";
import { kernels } from "../../measure/kernels.generated.js";
import { PLAIN_KEYS } from "../../measure/keys.js";
import { distanceTransform } from "../distance-transform/cpu.js";
import { keysOf } from "../measure/cpu-keys.js";
import { measureValues } from "../measure/cpu-table.js";
import {
  contactColumnsOf,
  type Contacts,
  contactsOf,
  type ContactsOptions,
  planContacts,
} from "./plan.js";
import { withThroats } from "./throats.js";

export async function contacts<T extends TypedArray>(
  cpu: CpuCaller,
  labels: Grid<T>,
  options?: ContactsOptions,
): Promise<Contacts<T>> {
  const grid = checkGrid(labels, "labels");
  const counting = planContacts(grid, options);
  return cpu.run(kernels, grid.cells >= LARGE_GRID_CELLS, options, async (job) => {
    const keys = await keysOf(job, grid);
    const share = options?.throats ? 0.1 : 1;
    const columns = contactColumnsOf(
      grid,
      await tallyOnCpu(job, counting, keys, undefined, { share }),
    );
    const found = contactsOf(keys.keying, columns);
    if (!options?.throats) return intoColumns(found, options?.out, [grid.data]) as Contacts<T>;
    const pores = await measureValues(nestedIn(job, 0.1), grid, maskRule(grid.dtype, {}));
    const { data } = await distanceTransform(nestedIn(job, 0.7), labels);
    // The bits of distances order as they do.
    const bits = checkGrid({ data: new Uint32Array(data.buffer), shape: grid.shape });
    const words =
      found.count > 0
        ? await throatsOnCpu(
            job,
            keys,
            { grid: bits, keying: PLAIN_KEYS },
            columns,
            counting.adjacency,
          )
        : new Uint32Array(0);
    return intoColumns(withThroats(found, words, pores, grid), options.out, [
      grid.data,
    ]) as Contacts<T>;
  });
}
