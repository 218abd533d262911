// The separable transform, one stage an axis. A task takes lines of full length, so no site is too far.
// A signed distance is that to the nearest cell of the other kind, as with several labels.
import type { DistanceOptions } from "../../core/distance-calls.js";
import { allocate, type TypedArray } from "../../core/dtype.js";
import { Cpu } from "../../cpu/runtime.js";
import { type Squares, transformPencil } from "../../distance/cpu/pencil.js";
import {
  Blocks,
  type Box,
  cellsIn,
  indexIn,
  ORIGIN,
  packedView,
  type View,
  withAxis,
} from "../../node/boxes.js";
import {
  type BlockLayout,
  type GridRequest,
  layoutOf,
  openSource,
  resultWriter,
  SMALL_GRID_CELLS,
} from "../grid-request.js";
import type { Pipeline, Stage } from "../pipeline.js";
import type { Scratch } from "../scratch.js";
import type { State } from "../state.js";
import * as cells from "./cells.js";
import { pencilBytes, planPencils } from "./plan.js";

export type DistanceRequest = GridRequest<DistanceOptions<never>>;

export interface Extremes {
  /** The least and the greatest value of the result; 0 for an empty grid. */
  min: number;
  max: number;
}

export async function distancePipeline(
  { call, request, layout: { block } }: State<DistanceRequest, BlockLayout>,
  scratch: Scratch,
): Promise<Pipeline<Extremes>> {
  const array = await openSource(request, scratch);
  const whole = layoutOf(array, request.spacing);
  const plan = planPencils(call, whole, request.options);
  const { axes, dtype, metric } = plan;
  const isSigned = call === "signed-distance";
  const blocks = new Blocks(whole.size, block);
  const taskBytes = pencilBytes(array, plan, block);
  const resultType = call === "squared-distance" ? "uint32" : "float32";
  const writer = resultWriter(request, scratch, whole.shape, block, resultType);
  const ranges = scratch.shelf<{ range: Float64Array }>("ranges");
  const cpu = new Cpu(1);
  const rooms: { values?: TypedArray; mask?: Uint8Array; result?: Float32Array | Uint32Array } = {};
  const pencilsAlong = (axis: number): Blocks =>
    new Blocks(whole.size, withAxis(block, axis, Math.max(whole.size[axis], 1)));

  async function readPencil(box: Box): Promise<{ values: TypedArray; mask: Uint8Array }> {
    if ((rooms.mask?.length ?? 0) < cellsIn(box.size)) {
      rooms.values = allocate(array.dtype, cellsIn(box.size));
      rooms.mask = allocate("uint8", cellsIn(box.size));
    }
    const values = await array.read(box, rooms.values);
    return { values, mask: cells.foregroundOf(values, plan.rule, rooms.mask!) };
  }

  function toResult(squares: Squares, box: Box, mask?: View): Float32Array | Uint32Array {
    const result = (rooms.result ??= allocate(resultType, cellsIn(block)));
    if (plan.border.includes(true)) cells.stopAtBorder(squares, block, box, whole.size, plan, mask);
    if (result instanceof Uint32Array) cells.toWholeSquares(squares, metric.unit, result);
    else cells.toDistances(squares, metric.unit, result);
    if (mask) cells.negateInside(result as Float32Array, block, mask, box.size);
    return result;
  }

  function stageFor(axis: number, pass: number): Stage {
    const [isFirst, isLast] = [pass === 0, pass === axes.length - 1];
    const [before, after] = [pass - 1, pass].map((at) =>
      scratch.shelf<{ squares: Squares }>(`squares-${at}`),
    );
    const pencils = pencilsAlong(axis);
    const length = whole.size[axis];
    const marksChanges = isSigned || plan.multiLabel;
    return {
      name: `along-${"zyx"[axis]}`,
      tasks: pencils.count,
      weight: isLast && request.output?.compression === "zstd" ? 4 : 1,
      frees: [`squares-${pass - 1}`],
      async run(index, bench) {
        await bench.reserve("a row of blocks", taskBytes, "use smaller chunks");
        const box = pencils.boxAt(pencils.placeOf(index));
        const placeAt = (at: number): Box["start"] => withAxis(pencils.placeOf(index), axis, at);
        const input = isFirst || marksChanges ? await readPencil(box) : undefined;
        const maskAt = (at: number): View =>
          packedView(input!.mask, box.size, withAxis(ORIGIN, axis, at * block[axis]));
        const changes = marksChanges
          ? cells.changesAlong(
              isSigned ? input!.mask : input!.values,
              box.size,
              withAxis(block, axis, length),
              axis,
            )
          : undefined;
        const range = Float64Array.of(Infinity, -Infinity);
        const fill = (squares: Squares, at: number): void => {
          if (!isFirst)
            return void before.read(indexIn(blocks.counts, placeAt(at)), "squares", squares);
          const { size } = blocks.boxAt(placeAt(at));
          if (isSigned || cellsIn(size) < squares.length) squares.fill(isSigned ? Infinity : 0);
          if (!isSigned) cells.setHeights(squares, block, maskAt(at), size);
        };
        const drain = async (squares: Squares, at: number): Promise<void> => {
          if (!isLast) return after.write(indexIn(blocks.counts, placeAt(at)), { squares });
          const part = blocks.boxAt(placeAt(at));
          const result = toResult(squares, part, isSigned ? maskAt(at) : undefined);
          const [least, greatest] = cells.extremesOf(result, block, part.size);
          range.set([Math.min(range[0], least), Math.max(range[1], greatest)]);
          if (least !== 0 || greatest !== 0)
            await writer.writeChunk(placeAt(at), packedView(result, block), part.size);
        };
        const [step, wraps] = [metric.steps[axis], plan.periodic[axis]];
        await transformPencil(
          cpu,
          { dtype, block, axis, length, step, wraps, changes },
          fill,
          drain,
        );
        if (isLast) ranges.write(index, { range });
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
        const [least, greatest] = ranges.read(index, "range");
        [min, max] = [Math.min(min, least), Math.max(max, greatest)];
      }
      await writer.writeMetadata();
      return { min, max };
    },
  };
}
