// One axis of the transform over some whole lines of a grid that is never in memory at once.
import type { TypedArray } from "../../core/dtype.js";
import type { Triple } from "../../core/grid.js";
import type { GpuContext } from "../../gpu/context.js";
import { checkGridInput, toDevice } from "../../gpu/grids.js";
import { downloadPaged, forEachSpan, type Paged, scratchPaged } from "../../gpu/paged.js";
import { Gpu } from "../../gpu/runtime.js";
import { CEILING } from "../kernels/layout.js";
import type { DistancePlan } from "../plan.js";
import { convertSquares } from "../shaders.generated.js";
import { arithmeticFor, type Finish } from "./arithmetic.js";
import { constantsFor, forEachPencils, splitPencils, sweepEnvelopes } from "./sweeps.js";

export interface LineBatch {
  readonly size: Triple;
  readonly axis: number;
  /** The squared distances so far, which are replaced. */
  readonly squares: Int32Array | Float64Array;
  /** If given, a cell of another value counts as a site. */
  readonly values?: TypedArray;
}

/** `whole` is the size of the grid, which bounds the squares. Its border is left to the caller. */
export function transformLines(
  context: GpuContext,
  whole: Triple,
  planned: DistancePlan,
  finish: Finish,
  { size, axis, squares, values }: LineBatch,
): Promise<void> {
  const plan: DistancePlan = { ...planned, border: [false, false, false], multiLabel: !!values };
  const arithmetic = arithmeticFor(whole, plan, finish, { maySaturate: false });
  const { heightBytes } = arithmetic;
  return new Gpu(context).run({}, async (job) => {
    const upload = (data: TypedArray): ReturnType<typeof toDevice> =>
      toDevice(job, checkGridInput(context, { data, shape: size }));
    const stored = await upload(squares);
    const convert = (heights: Paged, into: "heights" | "squares"): void =>
      forEachSpan(job, squares.length, (count, span) => {
        const args = {
          squares: span(stored.array, squares.BYTES_PER_ELEMENT),
          heights: span(heights, heightBytes),
        };
        const DOUBLES = stored.dtype === "float64";
        job.forEach(convertSquares, count, args, {
          ...arithmetic.constants,
          DOUBLES,
          BACK: into === "squares",
          NO_I32_SQUARE: CEILING,
        });
      });
    const grid = values ? await upload(values) : stored;
    const constants = constantsFor(grid, plan, arithmetic, { needsNearest: false });
    const transform = { job, grid, plan, finish, arithmetic, constants, overflow: undefined };
    const [from, to] = [0, 1].map(() => scratchPaged(job, squares.length * heightBytes));
    convert(from, "heights");
    await forEachPencils(job, splitPencils(transform, axis), (pencils) => {
      const heights = pencils.part.read(from, heightBytes);
      sweepEnvelopes(transform, pencils, { heights }, { values: to }, { isLast: false });
    });
    convert(to, "squares");
    await downloadPaged(job, stored.array, squares);
  });
}
