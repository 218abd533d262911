// Measures what an image's shape columns need, starting from its labelled runs.
import { allocate, type ArrayOf, type DType } from "../../core/dtype.js";
import type { GridLayout } from "../../core/grid.js";
import { metricOf } from "../../core/metric.js";
import type { CpuJob } from "../../cpu/job.js";
import type { Pieces } from "../../label/cpu/components.js";
import type { Kernel, Uniform } from "../kernels.generated.js";
import { LINE_SCRATCH_BYTES, SPAN_BYTES, TASK_SPANS } from "../kernels/layout.js";

export type ContourJob = CpuJob<Kernel, Uniform>;

/** Columns with a row for each region, as `kernels/uniforms.ts` describes them. */
export interface RegionContours {
  readonly perimeters: Float64Array;
  /** Without the crossings of the image's edge. */
  readonly openPerimeters: Float64Array;
  readonly eulerNumbers: Float64Array;
  readonly inscribedSquares: Float64Array;
  readonly hulls: Uint32Array;
}

/**
 * The pieces must be numbered with each label from 1 to `count`. `crossings` are what the perimeter
 * gains across x, y and a diagonal.
 */
export async function measureContours(
  job: ContourJob,
  { size, spacing }: GridLayout,
  { stripes, runs }: Pieces,
  count: number,
  [crossingX, crossingY, crossingDiagonal]: readonly number[],
): Promise<RegionContours> {
  await job.run({ kernel: "relabelStripe", tasks: stripes });
  const [spans, spanEnds] = [job.allocate(SPAN_BYTES * runs), job.allocate(4 * count + 4)];
  job.set({ regionCount: count, spans, spanEnds });
  const mostLines = Math.min(job.kernels.countSpans(), size[1]);
  await job.run({ kernel: "groupSpans", tasks: stripes, serial: true, share: 0.2 });

  const [, weightY, weightX] = metricOf(spacing).weights;
  const [squaredStepY, squaredStepX] = (spacing ?? [1, 1]).map(
    (step, _, steps) => (step / Math.max(...steps)) ** 2,
  );
  const [perimeters, openPerimeters, eulerNumbers, inscribedSquares, hulls] = [8, 8, 8, 8, 12].map(
    (bytes) => job.allocate(bytes * count),
  );
  job.set({ mostLines, weightY, weightX, squaredStepY, squaredStepX });
  job.set({ crossingX, crossingY, crossingDiagonal });
  job.set({
    lastRow: size[1] - 1,
    perimeters,
    openPerimeters,
    eulerNumbers,
    inscribedSquares,
    hulls,
  });
  await job.run({
    kernel: "measureRegions",
    tasks: Math.ceil(runs / TASK_SPANS),
    share: 0.8,
    scratchBytes: LINE_SCRATCH_BYTES * (mostLines + 1),
  });
  const copyOf = <D extends DType>(dtype: D, address: number, width = 1): ArrayOf<D> => {
    const column = allocate(dtype, width * count);
    job.read(address, column);
    return column;
  };
  return {
    perimeters: copyOf("float64", perimeters),
    openPerimeters: copyOf("float64", openPerimeters),
    eulerNumbers: copyOf("float64", eulerNumbers),
    inscribedSquares: copyOf("float64", inscribedSquares),
    hulls: copyOf("uint32", hulls, 3),
  };
}
