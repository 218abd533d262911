import { Blocks, cellsIn, indexIn, ORIGIN, triple } from "../../core/boxes.js";
import { bytesOf, type DType, isFloat } from "../../core/dtype.js";
import { tooLarge } from "../../core/errors.js";
import { packedLayout, type Triple } from "../../core/grid.js";
import { type Slice, USAGE } from "../../gpu/buffers.js";
import type { Uniforms } from "../../gpu/encoder.js";
import { fillGrid } from "../../gpu/grid-calls.js";
import { cellConstants, checkGridInput, type DeviceGrid } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import type { GpuJob } from "../../gpu/job.js";
import { orderUniforms } from "../../gpu/order-keys.js";
import { inPacedParts } from "../../gpu/pacing.js";
import { type Paged, scatterBox } from "../../gpu/paged.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { networkPass } from "./network-shader.js";
import { type MedianOptions, type MedianPlan, planMedian } from "./plan.js";
import { gatherPadded, takeMedians } from "./shaders.generated.js";

/** The network of a larger window would not fit the registers, and would be slow to compile. */
const LARGEST_NETWORK_WINDOW = 81;
/** How many pixels of windows the first part of a network's work may read, and that of a search. */
const [FIRST_NETWORK_READS, FIRST_SEARCH_READS] = [2 ** 30, 2 ** 24];

/** A block to be filtered: its size, its source, and where in that source its windows start. */
interface Block {
  readonly size: Triple;
  readonly cells: Slice;
  readonly folding: Uniforms;
}

function filterBlock(
  job: GpuJob,
  dtype: DType,
  window: Triple,
  { size, cells, folding }: Block,
  medians: Slice,
): Promise<void> {
  const hasNetwork = bytesOf(dtype) <= 4 && cellsIn(window) <= LARGEST_NETWORK_WINDOW;
  const { shader, constants } = hasNetwork
    ? networkPass(window)
    : { shader: takeMedians, constants: { ROWS: 1 } };
  const items = size[0] * Math.ceil(size[1] / constants.ROWS) * size[2];
  // Windows with NaN are searched, so floats start as cautiously as a search.
  const reads = hasNetwork && !isFloat(dtype) ? FIRST_NETWORK_READS : FIRST_SEARCH_READS;
  if (bytesOf(dtype) < 4) job.clear(medians);
  return inPacedParts(job, items, reads / cellsIn(window) / constants.ROWS, (firstItem, count) => {
    const block = { size, firstItem, window };
    const args = { cells, folding, medians, block, order: orderUniforms(dtype) };
    job.forEach(shader, count, args, { ...cellConstants(dtype), ...constants });
  });
}

const paddedSize = (size: Triple, radii: Triple): Triple =>
  triple((axis) => size[axis] + 2 * radii[axis]);

/** Halves the longest side of the grid until it fits a binding together with its windows. */
function blocksOf(job: GpuJob, { size, dtype }: DeviceGrid, radii: Triple): Blocks {
  let block = size;
  while (bytesOf(dtype) * cellsIn(paddedSize(block, radii)) > job.context.bindingBytes) {
    if (cellsIn(block) === 1) {
      throw tooLarge(
        (name) => `${name("radius")} makes a window too large for this GPU: use the CPU`,
      );
    }
    const longest = block.indexOf(Math.max(...block));
    block = triple((axis) => Math.ceil(block[axis] / (axis === longest ? 2 : 1)));
  }
  return new Blocks(size, block);
}

function gatherBlock(
  job: GpuJob,
  { array, dtype }: DeviceGrid,
  folding: Uniforms,
  size: Triple,
): Slice {
  const pixelBytes = bytesOf(dtype);
  const padded = job.scratch(pixelBytes * cellsIn(size));
  for (const [index, page] of array.pages.entries()) {
    const [pageStart, pageLength] = [index * array.pageBytes, page.size].map(
      (at) => at / pixelBytes,
    );
    const gathering = { size, pixelBytes, pageStart, pageLength };
    job.forEach(gatherPadded, padded.size / 4, { folding, gathering, page, padded });
  }
  return padded;
}

async function filterGrid(
  job: GpuJob,
  grid: DeviceGrid,
  plan: MedianPlan,
  result: Paged,
): Promise<void> {
  const { dtype, array } = grid;
  const { radii, window, periodic } = plan;
  const foldingAt = (start: Triple): Uniforms => ({
    size: grid.size,
    corner: triple((axis) => start[axis] - radii[axis]),
    wraps: periodic,
  });
  // A caller's buffer may lack the usage for clearing, which the blocks' own results have.
  if (array.pages.length === 1 && result.pages[0].buffer.usage & USAGE.COPY_DST) {
    const whole = { size: grid.size, cells: array.pages[0], folding: foldingAt(ORIGIN) };
    return filterBlock(job, dtype, window, whole, result.pages[0]);
  }
  const blocks = blocksOf(job, grid, radii);
  const { stride } = packedLayout(grid, dtype);
  for (let index = 0; index < blocks.count; index++) {
    const { start, size } = blocks.boxAt(blocks.placeOf(index));
    await job.scoped(async () => {
      const padded = paddedSize(size, radii);
      const cells = gatherBlock(job, grid, foldingAt(start), padded);
      const medians = job.scratch(bytesOf(dtype) * cellsIn(size));
      const folding = { size: padded, corner: ORIGIN, wraps: periodic };
      await filterBlock(job, dtype, window, { size, cells, folding }, medians);
      scatterBox(
        job,
        medians,
        result,
        { size, stride, offset: indexIn(grid.size, start) },
        bytesOf(dtype),
      );
    });
    await job.flush();
    job.progress((index + 1) / blocks.count);
  }
}

export async function median(
  gpu: GpuCaller,
  grid: AnyGrid,
  options: MedianOptions<unknown>,
): Promise<AnyGrid> {
  const input = checkGridInput(gpu.context, grid);
  const plan = planMedian(input, options);
  return fillGrid(gpu, input, input.dtype, options, (job, values, result) =>
    filterGrid(job, values, plan, result),
  );
}
