// Thins on words of 32 pixels. Each round lists the tiles for the next, so that its work follows the
// surface and not the volume. Only where even the bits exceed a binding does a round take every tile.
import { cellsIn } from "../../core/boxes.js";
import type { GridLayout, Triple } from "../../core/grid.js";
import { transformDistances } from "../../distance/gpu/transform.js";
import type { DistancePlan } from "../../distance/plan.js";
import { NO_WRAPPING } from "../../flood/passes.js";
import type { Slice } from "../../gpu/buffers.js";
import type { Arguments } from "../../gpu/encoder.js";
import type { DeviceGrid } from "../../gpu/grids.js";
import { HaloBlocks } from "../../gpu/halo.js";
import type { GpuJob } from "../../gpu/job.js";
import { type Paged, scratchPaged } from "../../gpu/paged.js";
import { FIRST_LEVEL, LAST_LEVEL, rowSubfields } from "../rounds.js";
import * as shaders from "../shaders.generated.js";
import { TileRounds } from "./tiles.js";

/** The host asks this often whether a tile is left. A round without any costs only its dispatches. */
const ROUNDS_PER_CHECK = 16;
/** The GPU runs these while the next are recorded. Above `MANY_WORDS`, a slow one needs each by itself. */
const ROUNDS_PER_SUBMISSION = 4;
const MANY_WORDS = 2 ** 23;
/** Above any distance, and still a number that a shader can trust. */
const ANY_LEVEL = 1e38;

function wordsOf([depth, height, width]: Triple): Triple {
  return [depth, height, Math.ceil(width / 32)];
}

/** Visits each page of the bits with each page of an array of pixels that it may overlap. */
function forEachOverlap(
  { size }: GridLayout,
  bits: Paged,
  { pages, pageBytes }: Paged,
  pixelBytes: number,
  visit: (count: number, args: Arguments, page: Slice) => void,
): void {
  const [width, words] = [size[2], wordsOf(size)];
  bits.pages.forEach((remaining, index) => {
    const firstWord = (index * bits.pageBytes) / 4;
    const count = Math.min(remaining.size / 4, cellsIn(words) - firstWord);
    const start = Math.floor(firstWord / words[2]) * width;
    const end = Math.ceil((firstWord + count) / words[2]) * width;
    pages.forEach((page, at) => {
      const firstPixel = (at * pageBytes) / pixelBytes;
      if (firstPixel < end && firstPixel + page.size / pixelBytes > start)
        visit(count, { remaining, span: { width, firstWord, firstPixel } }, page);
    });
  });
}

async function runRounds(
  job: GpuJob,
  { size }: GridLayout,
  distances: Paged,
  bits: Paged,
): Promise<void> {
  const [words, VOLUME] = [wordsOf(size), size[0] > 1];
  const marks = scratchPaged(job, 4 * cellsIn(words));
  const blocks = new HaloBlocks(job, words, NO_WRAPPING);
  const isListed = bits.pages.length === 1;
  const rounds = new TileRounds(job, VOLUME ? [8, 8, 4] : [1, 64, 4], isListed ? words : undefined);
  const roundsPerSubmission = cellsIn(words) > MANY_WORDS ? 1 : ROUNDS_PER_SUBMISSION;
  for (let level = FIRST_LEVEL; ; level++) {
    rounds.begin();
    await blocks.forEach((block) => {
      const arrays = { remaining: block.read(bits), candidates: block.update(marks) };
      distances.pages.forEach((slice, index) => {
        const first = (index * distances.pageBytes) / 4;
        const page = { gridSize: size, first, level: level < LAST_LEVEL ? level : ANY_LEVEL };
        const shader = index === 0 ? shaders.markSimple : shaders.spareDeep;
        rounds.dispatch(shader, block, { ...arrays, distances: slice, page }, { VOLUME });
      });
    });
    for (const parities of rowSubfields(size)) {
      await blocks.forEach((block) => {
        const arrays = { remaining: block.update(bits), candidates: block.read(marks) };
        rounds.dispatch(
          shaders.removeSimple,
          block,
          { ...arrays, subfield: { parities } },
          { VOLUME },
        );
      });
    }
    if (isListed && level % ROUNDS_PER_CHECK !== 0) {
      if (level % roundsPerSubmission === 0) await job.flush();
    } else if (await rounds.areFinished()) return;
    job.progress(0.9 - 20 / (level + 25));
  }
}

/** Writes a byte for each pixel into `mask`, and returns the distances of `plan`, a `levelPlan`. */
export async function thin(
  job: GpuJob,
  grid: DeviceGrid,
  plan: DistancePlan,
  mask: Paged,
): Promise<DeviceGrid> {
  const values = scratchPaged(job, 4 * grid.cells);
  await job.scoped(async () => {
    await transformDistances(job, grid, plan, { kind: "distance" }, { values });
    const bits = scratchPaged(job, 4 * cellsIn(wordsOf(grid.size)));
    for (const page of [...bits.pages, ...mask.pages]) job.clear(page);
    forEachOverlap(grid, bits, values, 4, (count, args, distances) =>
      job.forEach(shaders.packForeground, count, { ...args, distances }),
    );
    await runRounds(job, grid, values, bits);
    forEachOverlap(grid, bits, mask, 1, (count, args, page) =>
      job.forEach(shaders.paintRemaining, count, { ...args, mask: page }),
    );
  });
  return { ...grid, dtype: "float32", array: values };
}
