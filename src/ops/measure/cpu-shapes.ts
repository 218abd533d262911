// The shape columns. An image's come from its runs, and a volume's from windows and a distance transform.
import { type ContourJob, measureContours } from "../../contour/cpu/shapes.js";
import { kernels as contourKernels } from "../../contour/kernels.generated.js";
import { allocate, type DType } from "../../core/dtype.js";
import type { HostGrid } from "../../core/grid.js";
import type { Value } from "../../core/mask.js";
import { metricOf } from "../../core/metric.js";
import type { CallOptions } from "../../core/options.js";
import { type RegionTable, type ShapeColumns, tableFor } from "../../core/table.js";
import { LARGE_GRID_CELLS } from "../../cpu/cells.js";
import { runOnGrid } from "../../cpu/grid-calls.js";
import { type CpuCaller, nestedIn } from "../../cpu/runtime.js";
import { writeRoots } from "../../distance/cpu/roots.js";
import { sitePlan } from "../../distance/plan.js";
import type { LabelJob } from "../../label/cpu/components.js";
import type { Tabulated } from "../../label/cpu/table.js";
import { listOnBoxes, type MeasureJob } from "../../measure/cpu/boxes.js";
import { withKeys } from "../../measure/cpu/keys.js";
import { spreadsOnCpu } from "../../measure/cpu/spreads.js";
import { tallyOnCpu } from "../../measure/cpu/tally.js";
import { windowWeightsOf } from "../../measure/crofton.js";
import { feretsOf } from "../../measure/feret.js";
import { kernels } from "../../measure/kernels.generated.js";
import { hullColumnsOf, shapesOf, sumsOf } from "../../measure/shapes.js";
import { inscribedRadiiOnCpu } from "./cpu-inscribed.js";
import { inscribedOptions, keyingOfTable, withShapes } from "./plan.js";

/** How `measure` and `regions` each find their rows. */
export interface Regions {
  /** The type of the table's labels. */
  readonly dtype: DType;
  /** Of the grid that `labels` gives. */
  readonly background?: Value;
  tabulate(job: LabelJob): Promise<Tabulated>;
  /** The grid whose values are the table's labels. */
  labels(cpu: CpuCaller): Promise<HostGrid>;
}

async function shapesOfImage(
  job: ContourJob,
  grid: HostGrid,
  { table, pieces }: Tabulated,
): Promise<ShapeColumns> {
  const { crossings, unit } = windowWeightsOf(grid);
  const found = await measureContours(job, grid, pieces, table.count, crossings);
  const [surface, openSurface] = [found.perimeters, found.openPerimeters].map((sums) =>
    sums.map((sum) => sum * unit),
  );
  const radii = allocate("float32", table.count);
  writeRoots(found.inscribedSquares, metricOf(grid.spacing), grid.size, radii);
  return shapesOf(
    table,
    grid,
    { surface, openSurface, euler: found.eulerNumbers },
    radii,
    hullColumnsOf(table, grid, found.hulls),
  );
}

/** For a volume, and for an image without cells. */
async function shapesOfWindows(
  job: MeasureJob,
  labels: HostGrid,
  table: RegionTable,
  background: Value | undefined,
): Promise<ShapeColumns> {
  const plan = sitePlan(labels, inscribedOptions(background));
  const radii = await inscribedRadiiOnCpu(nestedIn(job, 0.6), labels, table.label, plan);
  const keys = withKeys(labels, keyingOfTable(labels, table, background));
  const { weights, unit } = windowWeightsOf(labels);
  const records = await tallyOnCpu(job, { kind: "shapes", weights }, keys, undefined, {
    share: 0.7,
  });
  const sums = sumsOf(records, unit);
  const hullColumns =
    labels.shape.length === 2
      ? hullColumnsOf(table, labels, new Uint32Array(0))
      : { feret: feretsOf(await listOnBoxes(job, keys, "listCorners", 0.5), sums.keys, labels) };
  return shapesOf(table, labels, sums, radii, hullColumns);
}

/** The table of a grid's regions, with the shape columns. */
export async function measureShapes(
  cpu: CpuCaller,
  grid: HostGrid,
  regions: Regions,
  intensity: HostGrid | undefined,
  options: CallOptions<RegionTable>,
): Promise<RegionTable> {
  const isImage = grid.shape.length === 2;
  return cpu.run(kernels, grid.cells >= LARGE_GRID_CELLS, options, async (job) => {
    const fromRuns = await runOnGrid(
      nestedIn(job, isImage ? 0.9 : 0.2),
      contourKernels,
      grid,
      {},
      async (part) => {
        const found = await regions.tabulate(part);
        const shapes = isImage ? await shapesOfImage(part, grid, found) : undefined;
        return { table: found.table, shapes };
      },
    );
    const table = fromRuns?.table ?? tableFor(grid, 0, regions.dtype, intensity, options.out);
    let shapes = fromRuns?.shapes;
    let spreads;
    if (!shapes || intensity) {
      const labels = await regions.labels(nestedIn(job, 0.1));
      shapes ??= await shapesOfWindows(job, labels, table, regions.background);
      spreads = intensity && (await spreadsOnCpu(job, labels, table, intensity));
    }
    return withShapes(table, shapes, spreads, options.out, [grid.data, intensity?.data]);
  });
}
