// Labels each block, joins the pieces across the seams, numbers them, and paints each block.
// Painting labels the block again, which costs less than storing its pieces and reading them back.
import { allocate, type TypedArray } from "../../core/dtype.js";
import type { Grid } from "../../core/grid.js";
import { type LabelOptions, planLabel } from "../../core/label-calls.js";
import type { RegionTable } from "../../core/table.js";
import { Cpu } from "../../cpu/runtime.js";
import * as onCpu from "../../label/cpu/calls.js";
import { Blocks, type Box, cellsIn, indexIn, packedView, positionIn } from "../../node/boxes.js";
import type { ZarrArray } from "../../node/zarr/array.js";
import type { ZarrWriter } from "../../node/zarr/write.js";
import {
  type BlockLayout,
  type GridRequest,
  layoutOf,
  openSource,
  resultWriter,
  SMALL_GRID_CELLS,
  type Source,
} from "../grid-request.js";
import { labelTypeFor, Numbering, renumber } from "../numbering.js";
import type { Rename } from "../../label/cpu/components.js";
import type { Bench, Pipeline } from "../pipeline.js";
import type { Scratch } from "../scratch.js";
import type { State } from "../state.js";
import { labellingBytes } from "./plan.js";
import { type Faces, facesOf, findContacts } from "./seams.js";
import { mergeTables, type PieceRows, ROW_BYTES, toPieceRows } from "./table.js";

export interface LabelRequest extends GridRequest<LabelOptions<never>> {
  readonly intensity?: Source;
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

/** Pieces are numbered as a scan meets them, so each one's first cell follows the last one's. */
function firstCells(pieces: Uint32Array, count: number): Float64Array {
  const cells = new Float64Array(count);
  for (let piece = 0, cell = 0; piece < count; piece++) {
    cells[piece] = cell = pieces.indexOf(piece + 1, cell);
  }
  return cells;
}

function sizesOf(pieces: Uint32Array, count: number): Uint32Array {
  const sizes = new Uint32Array(count);
  for (let cell = 0; cell < pieces.length; cell++) if (pieces[cell] > 0) sizes[pieces[cell] - 1]++;
  return sizes;
}

export async function labelPipeline(
  { call, request, layout: { block } }: State<LabelRequest, BlockLayout>,
  scratch: Scratch,
): Promise<Pipeline<LabelOutcome>> {
  const sources = request.intensity ? [request, request.intensity] : [request];
  const arrays = await Promise.all(sources.map((source) => openSource(source, scratch)));
  const whole = layoutOf(arrays[0], request.spacing);
  const plan = planLabel(whole, request.options);
  const inBlock = { ...request.options, periodic: false, minSize: 0 };
  const blocks = new Blocks(whole.size, block);
  const taskBytes = labellingBytes(arrays, block);
  // Where blocks are one slice thick, C order meets each row of them before the next.
  const tier = blocks.counts[2] * (block[0] > 1 ? blocks.counts[1] : 1);
  const numbering = new Numbering(scratch, blocks.count, tier, plan.minSize);
  const [faces, rows] = [scratch.shelf<Faces>("faces"), scratch.shelf<PieceRows>("rows")];
  const [readBlock, readIntensity] = arrays.map((array) => blockReader(array, cellsIn(block)));
  let room: Uint32Array | undefined;
  let writer: ZarrWriter | undefined;
  const result = (): ZarrWriter =>
    (writer ??= resultWriter(request, scratch, whole.shape, block, labelTypeFor(numbering.count)));

  async function findPieces(
    box: Box,
    bench: Bench,
    rename?: Rename,
  ): Promise<{ grid: Grid; pieces: Uint32Array; count: number }> {
    await bench.reserve("a block", taskBytes, "use smaller chunks");
    const grid = await readBlock(box);
    const data = (room ??= allocate("uint32", cellsIn(block))).subarray(0, grid.data.length);
    const out = { labels: { data, shape: grid.shape }, count: 0 };
    const engine = await bench.engine();
    const isCpu = engine.info.backend === "cpu";
    const { labels, count } = await (isCpu
      ? onCpu.label(new Cpu(1), grid, { ...inBlock, out }, rename)
      : engine.label(grid, { ...inBlock, out }));
    if (!isCpu) rename?.(labels.data);
    return { grid, pieces: labels.data, count };
  }

  async function scan(index: number, bench: Bench): Promise<void> {
    const box = blocks.boxAt(blocks.placeOf(index));
    const { grid, pieces, count } = await findPieces(box, bench);
    const cells = firstCells(pieces, count);
    const values = plan.rule.byValue ? allocate(whole.dtype, count) : undefined;
    for (let piece = 0; values && piece < count; piece++) values[piece] = grid.data[cells[piece]];
    const corner = indexIn(whole.size, box.start);
    const firsts = cells.map((cell) => corner + indexIn(whole.size, positionIn(box.size, cell)));
    numbering.pieces.write(index, {
      firsts,
      sizes: plan.minSize > 1 ? sizesOf(pieces, count) : undefined,
    });
    faces.write(index, { ...facesOf(pieces, box.size, blocks, plan), values });
    if (call !== "regions") return;
    // The engine holds each row as sums, as a row in its own memory, and as the result.
    await bench.reserve(
      `a block of ${count} regions`,
      taskBytes + 3 * ROW_BYTES * count,
      "use smaller chunks",
    );
    const intensity = await readIntensity?.(box);
    const table = await (await bench.engine()).regions(grid, { ...inBlock, intensity });
    rows.write(
      index,
      toPieceRows(table, box.start.slice(-whole.shape.length), pieces, intensity?.data),
    );
  }

  async function join(index: number): Promise<void> {
    numbering.contacts.write(index, { pairs: findContacts(index, blocks, plan, faces) });
  }

  async function paint(index: number, bench: Bench): Promise<void> {
    const numbers = numbering.numbers.read(index, "numbers");
    if (!numbers.some(Boolean)) return;
    const place = blocks.placeOf(index);
    const box = blocks.boxAt(place);
    const rename = (pieces: Uint32Array): TypedArray => renumber(pieces, numbers, numbering.count);
    const isWide = labelTypeFor(numbering.count) === "uint64";
    const { pieces } = await findPieces(box, bench, isWide ? undefined : rename);
    const labels = isWide ? rename(pieces) : pieces;
    await result().writeChunk(place, packedView(labels, box.size), box.size);
  }

  const tasks = blocks.count;
  const paintWeight = request.output?.compression === "zstd" ? 10 : 5;
  return {
    taskBytes,
    isSmall: whole.cells <= SMALL_GRID_CELLS,
    stages: [
      { name: "scan", tasks, weight: 4, run: scan },
      { name: "join", tasks, weight: 0.5, run: join },
      numbering.stage(["faces"]),
      ...(request.output ? [{ name: "paint", tasks, weight: paintWeight, run: paint }] : []),
    ],
    async finish(bench) {
      const { count } = numbering;
      const table =
        call === "regions"
          ? await mergeTables(whole, arrays.length > 1, tasks, numbering, rows, bench)
          : undefined;
      if (request.output) await result().writeMetadata();
      return { count, table };
    },
  };
}
