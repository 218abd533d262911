import { type Box, cellsIn } from "../../core/boxes.js";
import { allocate, bytesOf, type TypedArray } from "../../core/dtype.js";
import { packedLayout, type Triple } from "../../core/grid.js";
import { maskWords } from "../../gpu/flags.js";
import { fillGrid } from "../../gpu/grid-calls.js";
import { checkGridInput, type DeviceGrid, splitBlocks } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import type { GpuJob } from "../../gpu/job.js";
import { forEachSpan, gatherBox, type Paged, scratchPaged } from "../../gpu/paged.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { markComponents } from "../../label/gpu/erase.js";
import { paintComponents } from "../../label/gpu/labelling.js";
import type { PerLabelOption } from "../../label/plan.js";
import { uploadList } from "../../measure/gpu/keys.js";
import { tallyOnGpu } from "../../measure/gpu/tally.js";
import { PLAIN_KEYS } from "../../measure/keys.js";
import { viewOfBox } from "../crop/plan.js";
import { keysOf } from "../measure/gpu-keys.js";
import { writeRelabelled } from "../relabel/gpu.js";
import { planRelabel } from "../relabel/plan.js";
import { fillPieces, type HolePasses, needsPieces } from "./fill.js";
import { type FillHolesOptions, type FillHolesPlan, planFillHoles } from "./plan.js";
import { fillCells } from "./shaders.generated.js";

async function readBox(job: GpuJob, grid: DeviceGrid, box: Box): Promise<TypedArray> {
  const values = allocate(grid.dtype, cellsIn(box.size));
  const bytes = bytesOf(grid.dtype);
  const view = viewOfBox(packedLayout(grid, grid.dtype), box);
  const fits = (size: Triple): boolean => bytes * cellsIn(size) <= job.context.bindingBytes;
  for (const { origin, size, first } of splitBlocks(box.size, fits)) {
    const part = gatherBox(job, grid.array, viewOfBox(view, { start: origin, size }), bytes);
    await job.download(part, values.subarray(first, first + cellsIn(size)));
    job.release(part);
  }
  return values;
}

async function labelPieces(
  job: GpuJob,
  grid: DeviceGrid,
  plan: FillHolesPlan,
  filled: Paged,
): Promise<HolePasses> {
  const pieces = { ...packedLayout(grid, "uint32"), array: scratchPaged(job, 4 * grid.cells) };
  return {
    count: await paintComponents(job, grid, plan, { kind: "labels" }, pieces.array),
    readPieces: (box) => readBox(job, pieces, box) as Promise<Uint32Array>,
    readValues: (box) => readBox(job, grid, box),
    async tallyRims() {
      const keys = await keysOf(job, grid, plan.labelRule);
      const numbered = { grid: pieces, keying: PLAIN_KEYS };
      return {
        records: await tallyOnGpu(job, { kind: "rims" }, numbered, keys),
        keying: keys.keying,
      };
    },
    relabelPieces: (options) => writeRelabelled(job, pieces, planRelabel(pieces, options), filled),
    async paint(found) {
      const numbers = await uploadList(job, found.numbers);
      const fillings = await uploadList(job, found.values);
      const CELL_BYTES = bytesOf(grid.dtype);
      forEachSpan(job, grid.cells, (length, span) => {
        const args = {
          cells: span(grid.array, CELL_BYTES),
          holes: span(pieces.array, 4),
          filled: span(filled, CELL_BYTES),
          numbers,
          fillings,
        };
        job.forEach(fillCells, Math.ceil((length * CELL_BYTES) / 4), args, { CELL_BYTES });
      });
    },
  };
}

export async function fillHoles(
  gpu: GpuCaller,
  grid: AnyGrid,
  options?: FillHolesOptions<unknown> & PerLabelOption,
): Promise<AnyGrid> {
  const input = checkGridInput(gpu.context, grid);
  const plan = planFillHoles(input, options);
  const dtype = plan.perLabel ? input.dtype : "uint8";
  return fillGrid(gpu, input, dtype, options, async (job, cells, filled) => {
    if (input.cells === 0) return;
    if (needsPieces(plan))
      return fillPieces(await labelPieces(job, cells, plan, filled), cells, plan);
    const outside = await markComponents(job, cells, plan, { kind: "on-border" });
    maskWords(job, outside, input.cells, { most: 0 }, filled);
  });
}
