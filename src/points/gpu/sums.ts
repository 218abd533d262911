// Sums distances on the GPU, so that they need not be downloaded.
import type { Slice } from "../../gpu/buffers.js";
import { type GpuJob, GROUP_SIZE } from "../../gpu/job.js";
import { sumDistances } from "../shaders.generated.js";

const ITEMS_EACH = 16;

interface Sums {
  sum: number;
  squaredDeviations: number;
  largest: number;
}

/** Sums the finite distances, none of which is far above `magnitude`. */
export async function sumFinite(
  job: GpuJob,
  distances: Slice,
  count: number,
  magnitude: number,
  centre = 0,
): Promise<Sums> {
  const groups = Math.ceil(count / (GROUP_SIZE * ITEMS_EACH));
  const scale = 2 ** Math.min(Math.max(32 - Math.ceil(Math.log2(magnitude)), -120), 120);
  const summing = { centre: centre * scale, scale };
  const args = { distances, partials: job.scratch(16 * groups), summing, items: { count } };
  job.dispatch(sumDistances, groups, args, { ITEMS_EACH });
  const partials = await job.download(args.partials, new Float32Array(4 * groups));
  const sums = { sum: 0, squaredDeviations: 0, largest: 0 };
  for (let at = 0; at < partials.length; at += 4) {
    sums.sum += partials[at] / scale;
    sums.squaredDeviations += partials[at + 1] / scale ** 2;
    sums.largest = Math.max(sums.largest, partials[at + 2] / scale);
  }
  return sums;
}
