// Runs rounds of `relax-tiles.wgsl` on one block until no tile is listed.
import { cellsIn, triple } from "../../core/boxes.js";
import type { Triple } from "../../core/grid.js";
import type { Arguments } from "../../gpu/encoder.js";
import type { GpuJob } from "../../gpu/job.js";
import type { Constants } from "../../gpu/shader.js";
import { relaxTiles } from "../shaders.generated.js";

const [VOLUME_TILE, IMAGE_TILE]: Triple[] = [
  [8, 8, 16],
  [1, 32, 32],
];

/** A round's workgroups take the listed tiles in turns, since only the GPU knows how many there are. */
const GROUPS_PER_TILE_LISTED = 4;
const [FEWEST_GROUPS, MOST_GROUPS] = [256, 32_768];

/** The host waits for rounds in batches, which grow as long as they finish quickly. */
const [FIRST_BATCH, LARGEST_BATCH] = [4, 512];
const BATCH_MILLISECONDS = 10;
/**
 * A thin front may widen during a batch. So a submission is limited to this many rounds, and to
 * this many tiles that are known to be listed.
 */
const [SUBMISSION_ROUNDS, SUBMISSION_TILES] = [32, 2 ** 16];

/** Resolves to whether any value decreased. */
export async function relaxBlock(
  job: GpuJob,
  size: Triple,
  args: Arguments,
  limit: number,
  constants: Constants,
): Promise<boolean> {
  const tile = constants.VOLUME ? VOLUME_TILE : IMAGE_TILE;
  const tiles = triple((axis) => Math.ceil(size[axis] / tile[axis]));
  const work = job.zeros(16 + 12 * cellsIn(tiles));
  let [number, batch, listed] = [0, FIRST_BATCH, cellsIn(tiles)];
  for (;;) {
    const started = performance.now();
    const groups = Math.min(
      Math.max(GROUPS_PER_TILE_LISTED * listed, FEWEST_GROUPS),
      MOST_GROUPS,
      cellsIn(tiles),
    );
    const together = Math.min(Math.ceil(SUBMISSION_TILES / listed), SUBMISSION_ROUNDS);
    for (let round = 0; round < batch; round++, number++) {
      if (round > 0 && round % together === 0) await job.flush();
      job.dispatch(
        relaxTiles,
        groups,
        { ...args, work, thisRound: { tiles, number, groups, limit } },
        constants,
      );
    }
    const words = await job.readWords(work, 4);
    listed = words[number % 3];
    if (listed === 0) return words[3] !== 0;
    const isQuick = performance.now() - started < BATCH_MILLISECONDS;
    batch = isQuick ? Math.min(2 * batch, LARGEST_BATCH) : Math.max(batch / 2, FIRST_BATCH);
  }
}
