import { type Grid, packedLayout } from "../../core/grid.js";
import { fillGrid } from "../../cpu/grid-calls.js";
import { type CpuCaller, nestedIn, runInParallel } from "../../cpu/runtime.js";
import { checkDistanceInput, sinkInto, transform } from "../../distance/cpu/transform.js";
import { kernels as transforming } from "../../distance/kernels.generated.js";
import { Output } from "../../distance/kernels/output-kind.js";
import { NO_SQUARED_DISTANCE } from "../../distance/plan.js";
import { findExtremes } from "../../filter/cpu/statistics.js";
import { finiteRule } from "../../filter/extremes.js";
import { kernels as filtering } from "../../filter/kernels.generated.js";
import { paintThickness } from "../../measure/cpu/thickness.js";
import { kernels } from "../../measure/kernels.generated.js";
import { fitSquares, planThickness, type ThicknessOptions } from "./plan.js";

export async function thickness(
  cpu: CpuCaller,
  input: Grid,
  options?: ThicknessOptions,
): Promise<Grid<Float32Array>> {
  const grid = checkDistanceInput(input);
  const plan = planThickness(grid, options);
  const like = { ...grid, spacing: plan.spacing };
  return fillGrid(cpu, kernels, like, "float32", options, async (job, data) => {
    const squares = new Uint32Array(data.buffer, data.byteOffset, data.length);
    const metric = await fitSquares(plan, (scaled) =>
      runInParallel(nestedIn(job, 0.3), transforming, async (inner) => {
        const sink = sinkInto(squares, Output.Squared);
        return !(await transform(inner, grid, scaled, sink));
      }),
    );
    const { max } = await runInParallel(nestedIn(job, 0.02), filtering, (inner) =>
      findExtremes(inner, { ...packedLayout(grid, "uint32"), data: squares }, finiteRule("uint32")),
    );
    const peak = Number(max);
    if (peak === NO_SQUARED_DISTANCE) data.fill(Infinity);
    else await paintThickness(job, grid, metric, peak, data);
  });
}
