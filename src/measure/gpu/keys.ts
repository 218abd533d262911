import { allocate, bytesOf, type TypedArray } from "../../core/dtype.js";
import { tooLarge } from "../../core/errors.js";
import type { Slice } from "../../gpu/buffers.js";
import { cellConstants, type DeviceGrid } from "../../gpu/grids.js";
import type { GpuJob } from "../../gpu/job.js";
import { forEachSpan, scratchPaged } from "../../gpu/paged.js";
import { type Keying, signFlipOf } from "../keys.js";
import { makeKeys } from "../shaders.generated.js";

/** A grid whose `array` holds a key for each cell. */
export interface DeviceKeys {
  readonly grid: DeviceGrid;
  readonly keying: Keying;
}

/** Throws if a list does not fit one binding, since the passes must see all of it. */
export function checkFits(job: GpuJob, bytes: number, what: string): void {
  if (bytes <= job.context.bindingBytes) return;
  throw tooLarge(`${what} do not fit one binding of this GPU: use the CPU engine`);
}

export function uploadList(job: GpuJob, list: TypedArray): Promise<Slice> {
  checkFits(job, list.byteLength, `${list.length} labels`);
  return job.table(list);
}

/** The arguments of `rows.wgsl`, for rows that hold only their key, and perhaps a second one. */
export async function uploadRows(
  job: GpuJob,
  keys: Uint32Array,
  seconds?: Uint32Array,
): Promise<{ rows: Slice; listing: { count: number } }> {
  checkFits(job, 16 * keys.length, `${keys.length} rows`);
  const rows = allocate("uint32", 4 * keys.length);
  for (let row = 0; row < keys.length; row++) {
    rows[4 * row] = keys[row];
    rows[4 * row + 1] = seconds ? seconds[row] : 0;
  }
  return { rows: await job.table(rows), listing: { count: keys.length } };
}

export async function toKeys(job: GpuJob, grid: DeviceGrid, keying: Keying): Promise<DeviceKeys> {
  const { dtype, cells } = grid;
  if (dtype === "uint32") return { grid, keying };
  const array = scratchPaged(job, 4 * cells);
  const values = keying.values ? await uploadList(job, keying.values) : job.scratch(8);
  const uniforms = {
    flip: signFlipOf(dtype),
    blank: keying.blank,
    valueCount: keying.values?.length ?? 0,
  };
  forEachSpan(job, cells, (count, span) => {
    const args = { cells: span(grid.array, bytesOf(dtype)), keys: span(array, 4), values };
    job.forEach(makeKeys, count, { ...args, keying: uniforms }, cellConstants(dtype));
  });
  return { grid: { ...grid, dtype: "uint32", array }, keying };
}
