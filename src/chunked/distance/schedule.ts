// The separable distance transform, with one stage for each axis. A task processes whole lines, so
// it sees every site, however far away. A signed distance is computed as the distance to the
// nearest cell of the other kind, as for several labels.
import * as cells from "./cells.js";
import {
  Blocks,
  type Box,
  cellsIn,
  indexIn,
  ORIGIN,
  packedView,
  type View,
  withAxis,
} from "../../core/boxes.js";
import { allocate, type TypedArray } from "../../core/dtype.js";
import { checkGrid, type HostGrid, type Triple } from "../../core/grid.js";
import { joinRanges } from "../../core/value-range.js";
import { Cpu } from "../../cpu/runtime.js";
import { Pencil, type Squares } from "../../distance/cpu/pencil.js";
import { CEILING } from "../../distance/kernels/layout.js";
import type { DistanceOptions } from "../../distance/plan.js";
import type { Engine } from "../../engine/operations.js";
import {
  type BlockLayout,
  type GridRequest,
  layoutOf,
  openZarrInput,
  resultWriter,
  SMALL_GRID_CELLS,
} from "../grid-request.js";
import type { Schedule, Stage } from "../schedule.js";
import type { Scratch } from "../scratch.js";
import type { State } from "../state.js";
import type { Extremes } from "../types.js";
import { pencilBytes, planPencils } from "./plan.js";
import { sweep } from "./sweep.js";

export type DistanceRequest = GridRequest<DistanceOptions<never>>;

export async function distanceSchedule(
  { call, request, layout: { block } }: State<DistanceRequest, BlockLayout>,
  scratch: Scratch,
): Promise<Schedule<Extremes>> {
  const array = await openZarrInput(request, scratch);
  const whole = layoutOf(array, request.spacing);
  const plan = planPencils(call, whole, request.options);
  const { axes, dtype, metric } = plan;
  const isSigned = call === "signed-distance";
  const blocks = new Blocks(whole.size, block);
  const taskBytes = pencilBytes(array, plan, block);
  const resultType = plan.kind === "squared" ? "uint32" : "float32";
  const writer = resultWriter(request, scratch, whole.shape, block, resultType);
  const ranges = scratch.recordStore<{ range: Float64Array }>("ranges");
  const cpu = new Cpu(1);
  const rooms: { values?: TypedArray; result?: Float32Array | Uint32Array } = {};

  async function readPencil(box: Box): Promise<HostGrid> {
    if ((rooms.values?.length ?? 0) < cellsIn(box.size))
      rooms.values = allocate(array.dtype, cellsIn(box.size));
    return checkGrid({ data: await array.read(box, rooms.values), shape: box.size });
  }

  /** Writes a block of the result, and gives its extremes. Only a signed distance has a `mask`. */
  async function writeResult(
    pencil: Pencil,
    at: number,
    place: Triple,
    mask?: View,
  ): Promise<[number, number]> {
    const box = blocks.boxAt(place);
    if (plan.border.includes(true))
      cells.stopAtBorder(pencil.squaresOf(at), block, box, whole.size, plan, mask);
    const inPlace = dtype === "int32" ? pencil.takeRoots(at, box.size, metric.unit) : undefined;
    const { buffer, byteOffset, length } = pencil.squaresOf(at);
    const result = inPlace
      ? new Float32Array(buffer, byteOffset, length)
      : cells.narrow(
          pencil.squaresOf(at),
          metric,
          whole.size,
          (rooms.result ??= allocate(resultType, cellsIn(block))),
        );
    if (mask) cells.negateInside(result as Float32Array, block, mask, box.size);
    const range = inPlace && !mask ? inPlace : cells.extremesOf(result, block, box.size);
    if (range.some(Boolean)) await writer.writeChunk(place, packedView(result, block), box.size);
    return range;
  }

  function stageFor(axis: number, pass: number): Stage {
    const [isFirst, isLast] = [pass === 0, pass === axes.length - 1];
    const [before, after] = [pass - 1, pass].map((at) =>
      scratch.recordStore<{ squares: Squares }>(`squares-${at}`),
    );
    const length = whole.size[axis];
    const pencils = new Blocks(whole.size, withAxis(block, axis, Math.max(length, 1)));

    async function transform(index: number, pencil: Pencil, engine: Engine): Promise<void> {
      const box = pencils.boxAt(pencils.placeOf(index));
      const places = Array.from({ length: pencil.blocks }, (_, at) =>
        withAxis(pencils.placeOf(index), axis, at),
      );
      const marksChanges = isSigned || plan.multiLabel;
      const grid = isFirst || marksChanges ? await readPencil(box) : undefined;
      const mask = isSigned ? cells.foregroundOf(grid!.data, plan.rule) : undefined;
      if (isFirst && !isSigned) await pencil.seed(grid!, plan.rule);
      for (const [at, place] of places.entries()) {
        const [squares, record] = [pencil.squaresOf(at), indexIn(blocks.counts, place)];
        if (isFirst && isSigned) squares.fill(dtype === "int32" ? CEILING : Infinity);
        else if (!isFirst) before.read(record, "squares", squares);
      }
      const values = marksChanges ? (mask ?? grid!.data) : undefined;
      await sweep(engine, pencil, { plan, whole: whole.size, size: box.size, values });

      const range = Float64Array.of(Infinity, -Infinity);
      for (const [at, place] of places.entries()) {
        if (!isLast) {
          after.write(indexIn(blocks.counts, place), { squares: pencil.squaresOf(at) });
          continue;
        }
        const inside = mask && packedView(mask, box.size, withAxis(ORIGIN, axis, at * block[axis]));
        range.set(joinRanges(range, await writeResult(pencil, at, place, inside)));
      }
      if (isLast) ranges.write(index, { range });
    }

    return {
      name: `along-${"zyx"[axis]}`,
      tasks: pencils.count,
      weight: isLast && request.output?.compression === "zstd" ? 3 : 1,
      frees: [`squares-${pass - 1}`],
      async run(index, context) {
        await context.reserve("a row of blocks", taskBytes, "use smaller chunks");
        const engine = await context.engine();
        await Pencil.lend(cpu, { dtype, block, axis, length }, (pencil) =>
          transform(index, pencil, engine),
        );
      },
    };
  }

  const stages = axes.map(stageFor);
  return {
    taskBytes,
    isSmall: whole.cells <= SMALL_GRID_CELLS,
    stages,
    async finish() {
      let [min, max] = whole.cells > 0 ? [Infinity, -Infinity] : [0, 0];
      for (let index = 0; index < stages.at(-1)!.tasks; index++) {
        [min, max] = joinRanges([min, max], ranges.read(index, "range"));
      }
      await writer.writeMetadata();
      return { min, max };
    },
  };
}
