// The components of one block that fits the device: found, painted and reduced.
import { bytesOf, type DType } from "../../core/dtype.js";
import type { Slice } from "../../gpu/buffers.js";
import type { GpuContext } from "../../gpu/context.js";
import type { Arguments } from "../../gpu/encoder.js";
import { type Block, cellConstants, type DeviceGrid, ruleUniforms } from "../../gpu/grids.js";
import type { GpuJob } from "../../gpu/job.js";
import { cellsOf, flatBox, Part } from "../../gpu/paged.js";
import { rankBits, SCAN_ITEMS } from "../../gpu/scan.js";
import type { Constants, Shader } from "../../gpu/shader.js";
import type { LabelPlan } from "../plan.js";
import { mergeSeams, mergeTiles, mergeWrapped, paint, sumSizes } from "../shaders.generated.js";
import { type Tiling, tilingFor } from "./tiling.js";

/** A block's runs, joined and numbered. */
export interface Forest {
  readonly tiling: Tiling;
  readonly args: Arguments &
    Record<"cells" | "words" | "parents" | "roots" | "ranks" | "groupRanks" | "summary", Slice>;
  readonly constants: Constants;
  /** Maps each label to the one that is shown, or to 0. */
  readonly numbers?: Slice;
}

export interface Components extends Forest {
  readonly count: number;
}

const SUMMARY_WORDS = 5;
const NO_BORDER = 0xffffffff;

/**
 * Whether the last grid of each type had several foreground values. Only the GPU can tell, and the
 * passes for one value are faster, so a call guesses from the one before and starts over if it must.
 */
const hadSeveralValues = new WeakMap<GpuContext, Map<DType, boolean>>();

export function partOfBlock(job: GpuJob, grid: DeviceGrid, { first, size }: Block): Part {
  const cells = cellsOf({ size });
  return new Part(job, flatBox(first, cells), cells === grid.cells);
}

function mergeAcrossTiles(job: GpuJob, { tiling, args, constants }: Forest): void {
  const { words, tiles } = tiling;
  const [z, y, x] = words.map(
    (count, axis) => (cellsOf({ size: words }) / count) * (tiles[axis] - 1),
  );
  job.forEach(
    mergeSeams,
    z + y + x,
    Object.assign({ seams: { firstItem: [0, z, z + y] } }, args),
    constants,
  );
}

function mergeAcrossEdges(job: GpuJob, forest: Forest, periodic: readonly boolean[]): void {
  const { size } = forest.tiling;
  periodic.forEach((wraps, axis) => {
    if (!wraps || size[axis] === 1) return;
    const args = { ...forest.args, wrap: { periodic, axis } };
    job.forEach(mergeWrapped, cellsOf({ size }) / size[axis], args, forest.constants);
  });
}

function guessesOf({ context }: GpuJob): Map<DType, boolean> {
  if (!hadSeveralValues.has(context)) hadSeveralValues.set(context, new Map());
  return hadSeveralValues.get(context)!;
}

/** Records the passes that join a block's runs, by the guess of how many values it has. */
export function guessForest(job: GpuJob, grid: DeviceGrid, block: Block, plan: LabelPlan): Forest {
  const byValue = plan.rule.byValue && (guessesOf(job).get(grid.dtype) ?? bytesOf(grid.dtype) > 1);
  const cells = partOfBlock(job, grid, block).read(grid.array, bytesOf(grid.dtype));
  const tiling = tilingFor(job.context, block.size, plan.adjacency, byValue);
  const forest: Forest = {
    tiling,
    constants: Object.assign(
      { WATCH_VALUES: plan.rule.byValue },
      tiling.constants,
      cellConstants(grid.dtype),
    ),
    args: {
      tiling: tiling.uniforms,
      rule: ruleUniforms(grid.dtype, plan.rule),
      cells,
      words: job.scratch(tiling.wordBytes),
      parents: job.scratch(tiling.parentBytes),
      roots: job.scratch(4 * tiling.rowWords),
      ranks: job.scratch(4 * tiling.rowWords),
      groupRanks: job.scratch(4 * Math.ceil(tiling.rowWords / SCAN_ITEMS)),
      summary: job.zeros(4 * SUMMARY_WORDS),
    },
  };
  job.dispatch(mergeTiles, tiling.tileCount, forest.args, forest.constants);
  job.startIfLong(cellsOf(block));
  mergeAcrossTiles(job, forest);
  const wraps = plan.periodic.map((flag, axis) => flag && block.size[axis] === grid.size[axis]);
  mergeAcrossEdges(job, forest, wraps);
  rankBits(job, forest.args.roots, tiling.rowWords, forest.args, forest.args.summary);
  return forest;
}

/** Reads a forest's count and corrects the guess. A forest that was built on a wrong one is released. */
export async function checkForest(
  job: GpuJob,
  { args, constants }: Forest,
  grid: DeviceGrid,
  plan: LabelPlan,
): Promise<{ count: number; isRight: boolean }> {
  const [count, setLow, setHigh, clearLow, clearHigh] = await job.readWords(
    args.summary,
    SUMMARY_WORDS,
  );
  const hasSeveral = ((setLow & clearLow) | (setHigh & clearHigh)) !== 0;
  if (plan.rule.byValue) guessesOf(job).set(grid.dtype, hasSeveral);
  const isRight = Boolean(constants.BY_VALUE) || !hasSeveral;
  if (isRight) return { count, isRight };
  job.release(args.words, args.parents, args.roots, args.ranks, args.groupRanks, args.summary);
  if (args.cells !== grid.array.pages[0]) job.release(args.cells);
  return { count, isRight };
}

/** A wrong guess has been corrected by the second try. */
export async function findComponents(
  job: GpuJob,
  grid: DeviceGrid,
  block: Block,
  plan: LabelPlan,
): Promise<Components> {
  const forest = guessForest(job, grid, block, plan);
  const { count, isRight } = await checkForest(job, forest, grid, plan);
  return isRight ? { ...forest, count } : findComponents(job, grid, block, plan);
}

/** Runs a pass that includes `numbering.wgsl`, one workgroup per tile. */
export function forEachTile(
  job: GpuJob,
  shader: Shader,
  forest: Forest,
  args: Arguments,
  constants?: Constants,
): void {
  const { tiling, numbers } = forest;
  const variant = Object.assign({ RENUMBER: numbers !== undefined }, forest.constants, constants);
  job.dispatch(shader, tiling.tileCount, Object.assign({ numbers }, forest.args, args), variant);
}

export function paintLabels(job: GpuJob, forest: Forest, labels: Slice): void {
  forEachTile(job, paint, forest, { labels }, { QUADS: forest.tiling.size[2] % 4 === 0 });
}

/** One word per component: its size in the block, with `AT_BORDER`. */
export function sizeComponents(
  job: GpuJob,
  components: Components,
  grid: DeviceGrid,
  { origin }: Block,
  plan: LabelPlan,
): Slice {
  const hasBorder = plan.periodic.map((wraps, axis) => !wraps && axis >= 3 - grid.shape.length);
  const inBlock = (at: number, axis: number): number =>
    hasBorder[axis] && at >= origin[axis] ? at - origin[axis] : NO_BORDER;
  const border = {
    low: [0, 0, 0].map(inBlock),
    high: grid.size.map((cells) => cells - 1).map(inBlock),
  };
  const totals = job.zeros(4 * components.count);
  const records = { firstLabel: 1, count: components.count };
  forEachTile(job, sumSizes, components, { totals, records, border });
  return totals;
}
