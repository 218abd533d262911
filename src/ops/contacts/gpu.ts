import { columnFor, intoColumns } from "../../core/columns.js";
import { tooLarge } from "../../core/errors.js";
import { maskRule } from "../../core/mask.js";
import { transformDistances } from "../../distance/gpu/transform.js";
import { sitePlan } from "../../distance/plan.js";
import { checkGridInput, toDevice } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import { scratchPaged } from "../../gpu/paged.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { tabulateValues } from "../../label/gpu/values.js";
import { readColumns, tallyOnGpu } from "../../measure/gpu/tally.js";
import { throatsOnGpu } from "../../measure/gpu/throats.js";
import { PLAIN_KEYS } from "../../measure/keys.js";
import { keysOf } from "../measure/gpu-keys.js";
import {
  contactColumnsOf,
  type ContactColumns,
  type Contacts,
  contactsOf,
  type ContactsOptions,
  faceAreasOf,
  planContacts,
} from "./plan.js";
import { withThroats } from "./throats.js";

export async function contacts(
  gpu: GpuCaller,
  labels: AnyGrid,
  options?: ContactsOptions,
): Promise<Contacts> {
  const input = checkGridInput(gpu.context, labels, "labels");
  const counting = planContacts(input, options);
  return gpu.run(options, async (job) => {
    const grid = await toDevice(job, input);
    const keys = await keysOf(job, grid);
    const [out, inputs] = [options?.out, [input.source]];
    const columnsFor = (count: number): ContactColumns => ({
      a: columnFor("uint32", count, out?.a, inputs),
      b: columnFor("uint32", count, out?.b, inputs),
      size: columnFor("float64", count, out?.pairs, inputs),
      area: columnFor("float64", count, out?.area, inputs),
    });
    const direct = readColumns(job, columnsFor, faceAreasOf(input));
    const found = await tallyOnGpu(job, counting, keys, undefined, direct);
    const columns = found instanceof Uint32Array ? contactColumnsOf(input, found) : found;
    if (!options?.throats) return intoColumns(contactsOf(keys.keying, columns), out, inputs);
    const pores = await job.scoped(() => tabulateValues(job, grid, maskRule(grid.dtype, {})));
    let words: Uint32Array = new Uint32Array(0);
    if (columns.a.length > 0) {
      if (grid.cells >= 2 ** 32)
        throw tooLarge("throats are found in fewer than 2³² pixels: crop the grid");
      const values = scratchPaged(job, 4 * grid.cells);
      await transformDistances(job, grid, sitePlan(grid, {}), { kind: "distance" }, { values });
      // The bits of distances order as they do.
      const bits = { grid: { ...keys.grid, array: values }, keying: PLAIN_KEYS };
      words = await throatsOnGpu(job, keys, bits, columns, counting.adjacency);
    }
    return intoColumns(
      withThroats(contactsOf(keys.keying, columns), words, pores, grid),
      out,
      inputs,
    );
  });
}
