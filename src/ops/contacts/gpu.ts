import { columnFor, intoColumns } from "../../core/columns.js";
import { checkGridInput, toDevice } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { readColumns, tallyOnGpu } from "../../measure/gpu/tally.js";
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

export async function contacts(
  gpu: GpuCaller,
  labels: AnyGrid,
  options?: ContactsOptions,
): Promise<Contacts> {
  const input = checkGridInput(gpu.context, labels, "labels");
  const counting = planContacts(input, options);
  return gpu.run(options, async (job) => {
    const keys = await keysOf(job, await toDevice(job, input));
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
    return intoColumns(contactsOf(keys.keying, columns), out, inputs);
  });
}
