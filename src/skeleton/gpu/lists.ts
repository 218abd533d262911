// Moves only the few pixels of a skeleton between its grid on the GPU and the host.
import { allocate, bytesOf, type TypedArray } from "../../core/dtype.js";
import type { MaskRule } from "../../core/mask.js";
import type { Slice } from "../../gpu/buffers.js";
import { cellConstants, type DeviceGrid, ruleUniforms } from "../../gpu/grids.js";
import { type AnyGrid, isHandle } from "../../gpu/handles.js";
import type { GpuJob } from "../../gpu/job.js";
import { forEachSpan, type Paged } from "../../gpu/paged.js";
import { scan } from "../../gpu/scan.js";
import { joinLists } from "../rounds.js";
import * as shaders from "../shaders.generated.js";

export async function listForeground(
  job: GpuJob,
  { array, cells: length, dtype }: DeviceGrid,
  mask: MaskRule,
): Promise<Uint32Array> {
  const spans: { cells: Slice; first: number; length: number }[] = [];
  forEachSpan(job, length, (count, span, first) =>
    spans.push({ cells: span(array, bytesOf(dtype)), first, length: count }),
  );
  const [rule, parts] = [ruleUniforms(dtype, mask), [] as Uint32Array[]];
  for (const { cells, ...span } of spans) {
    const words = Math.ceil(span.length / 32);
    const [counts, total] = [job.scratch(4 * words), job.scratch(4)];
    const pass = (pixels: Slice, lists: boolean): void => {
      const args = { cells, rule, counts, pixels, span: { ...span, lists } };
      job.forEach(shaders.listForeground, words, args, cellConstants(dtype));
    };
    pass(total, false);
    scan(job, counts, words, total);
    const [count] = await job.readWords(total, 1);
    const pixels = job.scratch(4 * count);
    if (count > 0) pass(pixels, true);
    parts.push(await job.readWords(pixels, count));
    job.release(counts, total, pixels);
  }
  return joinLists(parts);
}

/** Uploads a list in parts, of which two words a pixel fit a binding. */
async function forEachPart(
  job: GpuJob,
  list: Uint32Array,
  visit: (pixels: Slice, first: number, count: number) => unknown,
): Promise<void> {
  const most = 2 * Math.floor(job.context.bindingBytes / 16);
  for (let first = 0; first < list.length; first += most) {
    const part = list.subarray(first, first + most);
    await job.scoped(async () => visit(await job.table(part), first, part.length));
  }
}

export async function valuesAt(
  job: GpuJob,
  { array, dtype }: DeviceGrid,
  list: Uint32Array,
): Promise<TypedArray> {
  const result: TypedArray = allocate(dtype, list.length);
  const size = bytesOf(dtype);
  await forEachPart(job, list, async (pixels, first, count) => {
    const values = job.scratch(8 * count);
    array.pages.forEach((cells, index) => {
      const page = { first: (index * array.pageBytes) / size };
      job.forEach(shaders.readListed, count, { cells, pixels, values, page }, cellConstants(dtype));
    });
    // Each value lies at the start of its two words.
    const wide: TypedArray = await job.download(values, allocate(dtype, (8 * count) / size));
    for (let at = 0; at < count; at++) result[first + at] = wide[(8 / size) * at];
  });
  return result;
}

/** Writes a byte for each pixel, which is 1 if the pixel is listed. */
export async function paintListed(job: GpuJob, list: Uint32Array, to: Paged): Promise<void> {
  for (const page of to.pages) job.clear(page);
  await forEachPart(job, list, (pixels, _, count) =>
    to.pages.forEach((mask, index) => {
      const page = { first: index * to.pageBytes };
      job.forEach(shaders.paintListed, count, { pixels, mask, page });
    }),
  );
}

/** Uses the result of a nested call, and then frees it if it is a handle. */
export async function thenDispose<T>(
  grid: AnyGrid,
  use: (grid: AnyGrid) => Promise<T>,
): Promise<T> {
  return use(grid).finally(() => isHandle(grid) && grid.dispose());
}
