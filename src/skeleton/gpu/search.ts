// Finds the cheapest paths over a map of tolls by relaxing the tiles along the front.
import { allocate } from "../../core/dtype.js";
import { NO_WRAPPING } from "../../flood/passes.js";
import { HaloBlocks } from "../../gpu/halo.js";
import type { GpuJob } from "../../gpu/job.js";
import { downloadPaged, scratchPaged, uploadPaged } from "../../gpu/paged.js";
import { lowerCosts } from "../shaders.generated.js";
import { type TollMap, UNREACHED } from "../tolls.js";
import { TileRounds } from "./tiles.js";

/** The host asks whether a tile is left after 1, 2, 4 … rounds, and then this often. */
const MOST_ROUNDS_PER_CHECK = 32;

export function search(job: GpuJob, map: TollMap, source: number): Promise<Uint32Array> {
  const found = allocate("uint32", map.tolls.length).fill(UNREACHED);
  found[source] = 0;
  const isVolume = map.size[0] > 1;
  const byDirection = new Uint32Array(27);
  byDirection.set(map.weights, isVolume ? 0 : 9);
  return job.scoped(async () => {
    const costs = await uploadPaged(job, found, scratchPaged(job, found.byteLength));
    const tolls = await uploadPaged(job, map.tolls, scratchPaged(job, found.byteLength));
    const weights = await job.table(byDirection);
    await new HaloBlocks(job, map.size, NO_WRAPPING).untilStable(async (block) => {
      const args = { costs: block.update(costs), tolls: block.read(tolls), weights };
      const rounds = new TileRounds(job, isVolume ? [4, 8, 8] : [1, 16, 16], block.box.size);
      for (let batch = 1; ; batch = Math.min(2 * batch, MOST_ROUNDS_PER_CHECK)) {
        for (let round = 0; round < batch; round++) {
          rounds.begin();
          rounds.dispatch(lowerCosts, block, args);
        }
        if (await rounds.areFinished()) return batch > 1;
      }
    });
    await downloadPaged(job, costs, found);
    return found;
  });
}
