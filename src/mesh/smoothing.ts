// Smooths closed surfaces, and gives each part its volume back. An engine only supplies the passes.
//
// Taubin's filter moves each vertex toward the mean of its neighbours, and in the next pass a little
// further away. That alone shrinks a small object to nothing. So a vertex stays near where it started, and
// at the end all vertices of a part move outward along their edges, by the shift that restores its volume.
import { SMOOTHING_BITS, VOLUME_SAMPLES, VOLUME_STEP } from "./kernels/layout.js";

/** The factors of Taubin (1995), for a pass band of 0.1. */
const FACTORS = [0.6307, -0.6732];
/** Four cubes meet at a vertex, and each has at most five triangles. */
const MOST_NEIGHBOURS = 20;
/** The largest shift, in `VOLUME_STEP`s, is a voxel. An object of two voxels needs about half of that. */
const MOST_STEPS = 8;

export interface SmoothingPasses {
  /** Each part's `VOLUME_SAMPLES` volumes, modulo 2⁶⁴. With one sample, only that without a shift is found. */
  sumVolumes(samples: number): Promise<BigInt64Array>;
  relax(weights: Int32Array): Promise<void>;
  /** Writes the positions. */
  finish(shifts: Int32Array): Promise<void>;
}

/** The root of the cubic that has these values at -1, 0, 1 and 2. It is sought on the side where the volume is missing. */
function rootOf([before, at, after, last]: number[]): number {
  const second = (before + after) / 2 - at;
  const third = (last - 3 * after + 3 * at - before) / 6;
  const first = (after - before) / 2 - third;
  const valueAt = (step: number): number => at + step * (first + step * (second + step * third));
  if (at === 0) return 0;
  let [near, far] = [0, -Math.sign(at) / 2];
  while (valueAt(far) * at > 0 && Math.abs(far) < MOST_STEPS)
    [near, far] = [far, far + Math.sign(far) / 2];
  for (let width = VOLUME_STEP; width >= 1; width /= 2) {
    const middle = (near + far) / 2;
    if (valueAt(middle) * at > 0) near = middle;
    else far = middle;
  }
  return (near + far) / 2;
}

export async function smoothSurfaces(passes: SmoothingPasses, count: number): Promise<void> {
  const original = await passes.sumVolumes(1);
  const weights = FACTORS.map((factor) =>
    new Int32Array(MOST_NEIGHBOURS + 1).map((_, neighbours) =>
      Math.round((factor * 2 ** SMOOTHING_BITS) / neighbours),
    ),
  );
  for (let pass = 0; pass < count; pass++) await passes.relax(weights[pass % 2]);
  const volumes = await passes.sumVolumes(VOLUME_SAMPLES);
  const excess = volumes.map((volume, at) => volume - original[at - (at % VOLUME_SAMPLES) + 1]);
  const shifts = new Int32Array(volumes.length / VOLUME_SAMPLES).map((_, part) => {
    const at = VOLUME_SAMPLES * part;
    const samples = [0, 1, 2, 3].map((sample) => Number(excess[at + sample]));
    return Math.round(VOLUME_STEP * rootOf(samples));
  });
  await passes.finish(shifts);
}
