// Labels each block, joins the pieces across the seams, numbers them, and paints each block.
// Painting labels the block again, which costs less than storing its pieces and reading them back.
import { Blocks, type Box, cellsIn, indexIn, packedView, positionIn } from "../../core/boxes.js";
import { allocate, isFloat, type TypedArray } from "../../core/dtype.js";
import type { Grid } from "../../core/grid.js";
import { ANY_SIZE, dropsSomeSizes } from "../../core/options.js";
import type { RegionTable } from "../../core/table.js";
import type { ZarrArray } from "../../io/zarr/array.js";
import type { ZarrWriter } from "../../node/zarr/write.js";
import { type LabelOptions, planLabel } from "../../ops/label/plan.js";
import {
  type BlockLayout,
  type GridRequest,
  layoutOf,
  openZarrInput,
  resultWriter,
  SMALL_GRID_CELLS,
  type ZarrInput,
} from "../grid-request.js";
import { labelTypeFor, Numbering, renumber } from "../numbering.js";
import type { Schedule, TaskContext } from "../schedule.js";
import type { Scratch } from "../scratch.js";
import type { State } from "../state.js";
import { Labeller } from "./labeller.js";
import { labellingBytes } from "./plan.js";
import { type Faces, facesOf, findContacts } from "./seams.js";
import { leaveOutNan, mergeTables, type PieceRows, ROW_BYTES, toPieceRows } from "./table.js";

export interface LabelRequest extends GridRequest<LabelOptions<never>> {
  readonly intensity?: ZarrInput;
}

export interface LabelOutcome {
  readonly count: number;
  readonly table?: RegionTable<Uint32Array>;
}

/** Reads the blocks of an array into one piece of memory. */
function blockReader(array: ZarrArray, cells: number): (box: Box) => Promise<Grid> {
  let room: TypedArray | undefined;
  return async (box) => ({
    data: await array.read(box, (room ??= allocate(array.dtype, cells))),
    shape: box.size.slice(-array.shape.length),
  });
}

export async function labelSchedule(
  { call, request, layout: { block } }: State<LabelRequest, BlockLayout>,
  scratch: Scratch,
): Promise<Schedule<LabelOutcome>> {
  const sources = request.intensity ? [request, request.intensity] : [request];
  const arrays = await Promise.all(sources.map((source) => openZarrInput(source, scratch)));
  const whole = layoutOf(arrays[0], request.spacing);
  const plan = planLabel(whole, request.options);
  const inBlock = { ...request.options, periodic: false, ...ANY_SIZE };
  const blocks = new Blocks(whole.size, block);
  const taskBytes = labellingBytes(arrays, block);
  // If blocks are one slice thick, each row of blocks comes wholly before the next in C order.
  const tier = blocks.counts[2] * (block[0] > 1 ? blocks.counts[1] : 1);
  const numbering = new Numbering(scratch, blocks.count, tier, plan);
  const [faces, rows] = [
    scratch.recordStore<Faces>("faces"),
    scratch.recordStore<PieceRows>("rows"),
  ];
  const [readBlock, readIntensity] = arrays.map((array) => blockReader(array, cellsIn(block)));
  const labeller = new Labeller(inBlock, cellsIn(block));
  let writer: ZarrWriter | undefined;
  const result = (): ZarrWriter =>
    (writer ??= resultWriter(request, scratch, whole.shape, block, labelTypeFor(numbering.count)));

  async function load(box: Box, context: TaskContext): Promise<Grid> {
    await context.reserve("a block", taskBytes, "use smaller chunks");
    return readBlock(box);
  }

  async function measure(
    grid: Grid,
    box: Box,
    count: number,
    context: TaskContext,
  ): Promise<PieceRows> {
    // The engine holds each row three times: as sums, as a row in its own memory, and as the
    // result.
    const bytes = taskBytes + 3 * ROW_BYTES * count;
    await context.reserve(`a block of ${count} regions`, bytes, "use smaller chunks");
    const [engine, intensity] = [await context.engine(), await readIntensity?.(box)];
    const table = await engine.regions(grid, { ...inBlock, intensity });
    const summed = table.size.slice();
    if (intensity && isFloat(arrays[1].dtype)) {
      leaveOutNan(summed, (await labeller.paint(engine, grid)).labels.data, intensity.data);
    }
    return toPieceRows(table, box.start.slice(-whole.shape.length), summed);
  }

  async function scan(index: number, context: TaskContext): Promise<void> {
    const box = blocks.boxAt(blocks.placeOf(index));
    const grid = await load(box, context);
    const wanted = facesOf(box.size, blocks, plan);
    const { firsts, sizes, sections } = await labeller.summarise(
      await context.engine(),
      grid,
      wanted,
      dropsSomeSizes(plan),
    );
    const corner = indexIn(whole.size, box.start);
    const inWhole = new Float64Array(firsts).map(
      (cell) => corner + indexIn(whole.size, positionIn(box.size, cell)),
    );
    numbering.pieces.write(index, { firsts: inWhole, sizes });
    const values = plan.rule.byValue ? allocate(whole.dtype, firsts.length) : undefined;
    for (let piece = 0; values && piece < firsts.length; piece++)
      values[piece] = grid.data[firsts[piece]];
    faces.write(index, {
      ...Object.fromEntries(wanted.map(({ name }, at) => [name, sections[at]])),
      values,
    });
    if (call === "regions") rows.write(index, await measure(grid, box, firsts.length, context));
  }

  async function join(index: number): Promise<void> {
    numbering.contacts.write(index, { pairs: findContacts(index, blocks, plan, faces) });
  }

  async function paint(index: number, context: TaskContext): Promise<void> {
    const numbers = numbering.numbers.read(index, "numbers");
    if (!numbers.some(Boolean)) return;
    const place = blocks.placeOf(index);
    const box = blocks.boxAt(place);
    const rename = (pieces: Uint32Array): TypedArray => renumber(pieces, numbers, numbering.count);
    const isWide = labelTypeFor(numbering.count) === "uint64";
    const painted = await labeller.paint(
      await context.engine(),
      await load(box, context),
      isWide ? undefined : rename,
    );
    const labels = isWide ? rename(painted.labels.data) : painted.labels.data;
    await result().writeChunk(place, packedView(labels, box.size), box.size);
  }

  const tasks = blocks.count;
  const paintWeight = request.output?.compression === "zstd" ? 10 : 5;
  return {
    taskBytes,
    isSmall: whole.cells <= SMALL_GRID_CELLS,
    stages: [
      { name: "scan", tasks, weight: 3, run: scan },
      { name: "join", tasks, weight: 0.5, run: join },
      numbering.stage(["faces"]),
      ...(request.output ? [{ name: "paint", tasks, weight: paintWeight, run: paint }] : []),
    ],
    async finish(context) {
      const { count } = numbering;
      const table =
        call === "regions"
          ? await mergeTables(whole, arrays.length > 1, tasks, numbering, rows, context)
          : undefined;
      if (request.output) await result().writeMetadata();
      return { count, table };
    },
  };
}
