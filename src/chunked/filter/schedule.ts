// Filters block by block, each read with its halo.
import { Blocks, cellsIn, ORIGIN, packedView, triple } from "../../core/boxes.js";
import {
  type BlockLayout,
  layoutOf,
  openZarrInput,
  resultWriter,
  SMALL_GRID_CELLS,
} from "../grid-request.js";
import type { Schedule, TaskContext } from "../schedule.js";
import type { Scratch } from "../scratch.js";
import type { State } from "../state.js";
import { filteringBytes, type FilterRequest, withHalo } from "./plan.js";
import { type Filter, type FilterCall, FILTERS } from "./table.js";

export async function filterSchedule(
  { call, request, layout: { block } }: State<FilterRequest, BlockLayout>,
  scratch: Scratch,
): Promise<Schedule<void>> {
  const filter: Filter = FILTERS[call as FilterCall];
  const { options, spacing } = request;
  const array = await openZarrInput(request, scratch);
  const mask = request.mask && (await openZarrInput(request.mask, scratch));
  const plan = filter.plan(layoutOf(array, spacing), options, mask && layoutOf(mask));
  const part = plan.part ?? { start: ORIGIN, size: array.size };
  const blocks = new Blocks(part.size, block);
  const taskBytes = filteringBytes(mask ? [array, mask] : [array], plan, block);
  const rank = array.shape.length;
  const writer = resultWriter(request, scratch, part.size.slice(-rank), block, plan.dtype);

  async function run(index: number, context: TaskContext): Promise<void> {
    await context.reserve("a block with its halo", taskBytes, "use smaller chunks");
    const { start: inPart, size } = blocks.boxAt(blocks.placeOf(index));
    const start = triple((axis) => part.start[axis] + inPart[axis]);
    const padded = withHalo({ start, size }, plan.halo, array.size);
    const shape = padded.size.slice(-rank);
    const grid = { data: await array.read(padded), shape, spacing };
    const other = mask && { data: await mask.read(padded), shape };
    const { data } = filter.apply
      ? await filter.apply(await context.engine(), grid, options, other)
      : grid;
    const corner = triple((axis) => start[axis] - padded.start[axis]);
    await writer.writeChunk(blocks.placeOf(index), packedView(data, padded.size, corner), size);
  }

  return {
    taskBytes,
    isSmall: cellsIn(part.size) <= SMALL_GRID_CELLS,
    stages: [{ name: "filter", weight: 3, tasks: blocks.count, run }],
    finish: () => writer.writeMetadata(),
  };
}
