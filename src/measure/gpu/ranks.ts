import { allocate, bytesOf } from "../../core/dtype.js";
import { halfway } from "../../core/ranks.js";
import { cellConstants, type DeviceGrid } from "../../gpu/grids.js";
import type { GpuJob } from "../../gpu/job.js";
import { joinWide, orderUniforms, valueOfOrderKey } from "../../gpu/order-keys.js";
import { forEachSpan, type Paged } from "../../gpu/paged.js";
import { valuesOfKeys } from "../keys.js";
import { chooseDigits, countDigits } from "../shaders.generated.js";
import { wordOf } from "../tally.js";
import { type DeviceKeys, uploadRows } from "./keys.js";

/** The consecutive cells that one invocation counts. */
const RUN_CELLS = 32;
/** What `shared/selection.wgsl` keeps for one region, and for one of its two selections. */
const [COUNT_BYTES, SELECTION_WORDS] = [128, 4];
const BATCH_BYTES = 2 ** 27;

type Values = Pick<DeviceGrid, "dtype" | "array" | "cells">;

function valuesOf(selections: Uint32Array, { dtype }: Values): (selection: number) => number {
  const [low, high] = [0, 1].map((word) => wordOf(selections, word, SELECTION_WORDS));
  if (bytesOf(dtype) === 8)
    return (at) => Number(valueOfOrderKey(dtype, joinWide(low[at], high[at])));
  const values = valuesOfKeys({ dtype, blank: 0 }, low);
  return (at) => values[at] as number;
}

/**
 * Two values for each of `keys`, among those whose place in `owners` has that key: the values at its
 * two `ranks`, or else the middle two, which are NaN if it has none.
 */
export async function selectOnGpu(
  job: GpuJob,
  owners: Paged,
  keys: Uint32Array,
  values: Values,
  ranks?: Uint32Array,
): Promise<Float64Array> {
  const { dtype, array, cells } = values;
  const [selected, bits] = [allocate("float64", 2 * keys.length), 8 * bytesOf(dtype)];
  const step = Math.floor(Math.min(job.context.bindingBytes, BATCH_BYTES) / COUNT_BYTES);
  for (let first = 0; first < keys.length; first += step) {
    const own = keys.subarray(first, first + step);
    const selections = allocate("uint32", 2 * SELECTION_WORDS * own.length);
    for (let at = 0; ranks && at < 2 * own.length; at++)
      selections[SELECTION_WORDS * at + 2] = ranks[2 * first + at];
    await job.scoped(async () => {
      const state = {
        selections: await job.table(selections),
        counts: job.scratch(COUNT_BYTES * own.length),
      };
      const fixed = { ...(await uploadRows(job, own)), order: orderUniforms(dtype) };
      for (let shift = bits - 4; shift >= 0; shift -= 4) {
        const round = { ...state, selecting: { shift, findsMiddle: !ranks && shift === bits - 4 } };
        job.clear(state.counts);
        forEachSpan(job, cells, (count, span) => {
          const arrays = { keys: span(owners, 4), cells: span(array, bytesOf(dtype)) };
          const args = { ...fixed, ...round, ...arrays, span: { cells: count } };
          job.forEach(countDigits, Math.ceil(count / RUN_CELLS), args, {
            ...cellConstants(dtype),
            RUN_CELLS,
          });
        });
        job.forEach(chooseDigits, own.length, round);
      }
      await job.download(state.selections, selections);
    });
    const valueAt = valuesOf(selections, values);
    for (let at = 0; at < 2 * own.length; at++)
      selected[2 * first + at] =
        ranks || selections[SELECTION_WORDS * at + 3] > 0 ? valueAt(at) : NaN;
  }
  return selected;
}

/** The median of a grid's values in each region. `keys` has the key of each. */
export async function mediansOnGpu(
  job: GpuJob,
  labels: DeviceKeys,
  keys: Uint32Array,
  values: Values,
): Promise<Float64Array> {
  const middles = await selectOnGpu(job, labels.grid.array, keys, values);
  return allocate("float64", keys.length).map((_, row) =>
    halfway(middles[2 * row], middles[2 * row + 1]),
  );
}
