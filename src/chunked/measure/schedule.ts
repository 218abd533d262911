// Measures labels a block at a time, and adds up the blocks' rows by label in the submitter.
import { Blocks, type Box, cellsIn } from "../../core/boxes.js";
import { allocate, dtypeOf, isFloat, type TypedArray } from "../../core/dtype.js";
import type { Grid } from "../../core/grid.js";
import { distinct, placeOf } from "../../core/sorted.js";
import { allocateTable, type RegionTable } from "../../core/table.js";
import type { Engine } from "../../engine/operations.js";
import { emptyTable, finishTable, mergeRow } from "../../label/cpu/table.js";
import type { ZarrArray } from "../../io/zarr/array.js";
import type { ContactsOptions } from "../../ops/contacts/plan.js";
import type { MeasureOptions } from "../../ops/measure/plan.js";
import {
  type BlockLayout,
  type GridRequest,
  layoutOf,
  openZarrInput,
  SMALL_GRID_CELLS,
  type ZarrInput,
} from "../grid-request.js";
import { labellingBytes } from "../label/plan.js";
import { type PieceRows, readRows, ROW_BYTES, toPieceRows } from "../label/table.js";
import { type Schedule, type TaskContext, yieldToEventLoop } from "../schedule.js";
import type { Scratch } from "../scratch.js";
import type { State } from "../state.js";
import { ownCells, signedViews, withLayersBefore } from "./overlap.js";
import { addSums, joinColumns, type Sums, SUMS_COLUMNS, withSign } from "./sums.js";

type Options = Pick<MeasureOptions, "background" | "shapes"> &
  Pick<ContactsOptions, "connectivity">;

export interface MeasureRequest extends GridRequest<Options> {
  /** The intensity, or the second grid of `overlaps`. */
  readonly other?: ZarrInput;
}

export interface MeasureOutcome {
  readonly table?: RegionTable;
  /**
   * Depending on the call, these are surface areas and Euler numbers, contact counts and areas, or
   * overlap counts.
   */
  readonly sums?: Sums;
}

/**
 * The memory for each row while adding up: three copies of its sums, its ranks, and its sort index.
 */
const SUM_BYTES = 120;

async function readBox(array: ZarrArray, box: Box, spacing?: readonly number[]): Promise<Grid> {
  const data = await array.read(box, allocate(array.dtype, cellsIn(box.size)));
  return { data, shape: box.size.slice(-array.shape.length), spacing };
}

async function measureBlock(
  engine: Engine,
  labels: Grid,
  intensity: Grid | undefined,
  { background }: Options,
  { start }: Box,
): Promise<PieceRows> {
  const table = await engine.measure(labels, { background, intensity });
  let summed: Float64Array = table.size.slice();
  if (intensity && isFloat(dtypeOf(intensity.data))) {
    const data = Uint8Array.from(intensity.data as Float64Array, (value) => +!Number.isNaN(value));
    const counted = await engine.measure(labels, { background, intensity: { ...intensity, data } });
    summed = counted.intensity!.sum;
  }
  return toPieceRows(table, start.slice(-labels.shape.length), summed);
}

async function sumsOfView(engine: Engine, view: Grid, options: Options): Promise<Sums> {
  if (!options.shapes) {
    const { a, b, pairs, area } = await engine.contacts(view, options);
    return { a, b, first: pairs, second: area };
  }
  const { label, shapes } = await engine.measure(view, options);
  return { a: label, b: label, first: shapes!.surface, second: shapes!.euler };
}

export async function measureSchedule(
  { call, request, layout: { block } }: State<MeasureRequest, BlockLayout>,
  scratch: Scratch,
): Promise<Schedule<MeasureOutcome>> {
  const { options, spacing, other } = request;
  const sources = other ? [request, other] : [request];
  const arrays = await Promise.all(sources.map((source) => openZarrInput(source, scratch)));
  const whole = layoutOf(arrays[0], spacing);
  const blocks = new Blocks(whole.size, block);
  const taskBytes = labellingBytes(arrays, block);
  const [rows, sums] = [scratch.recordStore<PieceRows>("rows"), scratch.recordStore<Sums>("sums")];
  const needsNeighbors = call === "contacts" || options.shapes;

  async function scan(index: number, context: TaskContext): Promise<void> {
    await context.reserve("a block", taskBytes, "use smaller chunks");
    const box = blocks.boxAt(blocks.placeOf(index));
    const engine = await context.engine();
    const grown = await readBox(arrays[0], needsNeighbors ? withLayersBefore(box) : box, spacing);
    const second = arrays[1] && (await readBox(arrays[1], box));
    if (call === "overlaps") {
      const { a, b, size } = await engine.overlaps(grown, second);
      sums.write(index, { a, b, first: size, second: size });
    }
    if (call === "measure") {
      rows.write(index, await measureBlock(engine, ownCells(grown, box), second, options, box));
    }
    if (!needsNeighbors) return;
    const parts: Sums[] = [];
    for (const { view, sign } of signedViews(grown, box)) {
      parts.push(withSign(await sumsOfView(engine, view, options), sign));
    }
    sums.write(index, addSums(parts));
  }

  /**
   * Merges a part of each block into a running total, whenever the unmerged parts have as many rows
   * as the total.
   */
  async function fold<Part>(
    context: TaskContext,
    empty: Part,
    partOf: (index: number) => Part,
    rowsOf: (part: Part) => number,
    add: (parts: Part[]) => Part,
  ): Promise<Part> {
    let [parts, held] = [[empty], 0];
    for (let index = 0; index < blocks.count; index++) {
      parts.push(partOf(index));
      held += rowsOf(parts.at(-1)!);
      if (held < 2 * rowsOf(parts[0]) && index + 1 < blocks.count) continue;
      await context.reserve(
        `a table of ${held} rows`,
        held * SUM_BYTES,
        "measure a part of the grid",
      );
      parts = [add(parts)];
      held = rowsOf(parts[0]);
      await yieldToEventLoop();
    }
    return parts[0];
  }

  async function mergeTable(context: TaskContext): Promise<RegionTable> {
    const ids = await fold<TypedArray>(
      context,
      allocate(whole.dtype, 0),
      (index) => rows.read(index, "label"),
      ({ length }) => length,
      (parts) => distinct(joinColumns(parts)),
    );
    const bytes = ids.length * ROW_BYTES;
    await context.reserve(`a table of ${ids.length} regions`, bytes, "measure a part of the grid");
    const table = allocateTable(whole, ids.length, whole.dtype, other !== undefined);
    for (const column of [table.label, table.value]) column.set(ids as never);
    emptyTable(table);
    for (let index = 0; index < blocks.count; index++) {
      const own = readRows(rows, index, other !== undefined);
      own.size.forEach((_, row) => mergeRow(table, placeOf(ids, own.label[row]), own, row));
      await yieldToEventLoop();
    }
    return finishTable(table, whole);
  }

  function mergeSums(context: TaskContext): Promise<Sums> {
    const [a, b] = [0, call === "overlaps" ? 1 : 0].map((at) => allocate(arrays[at].dtype, 0));
    return fold<Sums>(
      context,
      { a, b, first: new Float64Array(0), second: new Float64Array(0) },
      (index) =>
        Object.fromEntries(
          SUMS_COLUMNS.map((name) => [name, sums.read(index, name)]),
        ) as unknown as Sums,
      (part) => part.a.length,
      addSums,
    );
  }

  return {
    taskBytes,
    isSmall: whole.cells <= SMALL_GRID_CELLS,
    stages: [{ name: "scan", tasks: blocks.count, weight: 1, run: scan }],
    finish: async (context) => ({
      table: call === "measure" ? await mergeTable(context) : undefined,
      sums: call !== "measure" || options.shapes ? await mergeSums(context) : undefined,
    }),
  };
}
