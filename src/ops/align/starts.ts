// Finds the poses from which ICP may start, wherever the clouds lie. It works on a few thousand
// places of each cloud, whatever their sizes, so every engine runs it on the CPU and gets the same poses.
import { checkCloud } from "../../core/cloud.js";
import { invalidOption } from "../../core/errors.js";
import type { CallOptions } from "../../core/options.js";
import type { CpuJob } from "../../cpu/job.js";
import { Cpu, type CpuCaller, nestedIn } from "../../cpu/runtime.js";
import { mixed, spreadOf } from "../../points/sample.js";
import { downsample } from "../downsample/cpu.js";
import type { Starts } from "./choice.js";
import { type Start, startsFrom } from "./consensus.js";
import { type Kernel, kernels, type Uniform } from "./kernels.generated.js";
import { DESCRIPTOR_BYTES, PADDING, PARTNERS, TASK_ITEMS } from "./kernels/layout.js";
import type { AlignPlan } from "./plan.js";
import { spacingOf } from "./scales.js";
import { voxelNormals } from "./voxel-normals.js";

type Job = CpuJob<Kernel, Uniform>;

/**
 * By dimensions: the voxels of the smaller cloud, a descriptor's radius in voxels, and the share of
 * the matches that a pose needs. Scans that share nothing have reached 7% in 2D, and 4.5% in 3D.
 */
const TUNING = {
  2: { places: 500, radius: 28, support: 0.12 },
  3: { places: 2000, radius: 7, support: 0.06 },
};
/** Few matches agree more easily by chance. */
const FEWEST_SUPPORT = 20;
/** The work grows with the square of these. */
const [USUAL_PLACES, MOST_PLACES, MOST_MATCHES, SECOND_MATCHES] = [16_000, 60_000, 1024, 256];
/** In voxels. */
const LENGTH_TOLERANCE = 0.8;

/** A cloud's voxels, in voxel sides from its middle. */
interface Places {
  readonly count: number;
  readonly middle: readonly number[];
  /** The xyz and the normal of each. */
  readonly rows: Float32Array;
  readonly descriptors: number;
  /** How far they look. */
  readonly radius: number;
  /** How many neighbours of each lie off its plane. */
  readonly relief: Uint32Array;
}

/** Stores rows of six numbers as columns, and tells the kernels. */
function setColumns(job: Job, rows: Float32Array): number {
  const count = rows.length / 6;
  const padded = PADDING * Math.ceil(count / PADDING);
  const columns = job.allocate(24 * padded);
  const view = job.heap.view("float32", columns, 6 * padded).fill(NaN);
  for (let at = 0; at < rows.length; at++) view[(at % 6) * padded + Math.floor(at / 6)] = rows[at];
  job.set({ columns, count, padded });
  return padded;
}

async function runFor(
  job: Job,
  kernel: Kernel,
  count: number,
  words: number,
): Promise<Uint32Array> {
  const results = job.allocate(4 * words * count);
  job.set({ results, count });
  await job.run({
    kernel,
    tasks: Math.ceil(count / TASK_ITEMS),
    scratchBytes: 4 * DESCRIPTOR_BYTES,
    share: 0.2,
  });
  return job.heap.view("uint32", results, words * count).slice();
}

async function placesOf(
  job: Job,
  sample: Float64Array,
  voxelSize: number,
  { dimensions, seed }: AlignPlan,
): Promise<Places> {
  const { middle } = spreadOf(sample, 0.9);
  // The seed shifts the voxels.
  const corner = middle.map(
    (at, axis) => at + (axis < dimensions ? (voxelSize * mixed(3 * seed + axis)) / 2 ** 32 : 0),
  );
  const positions = new Float32Array(sample.length);
  for (let at = 0; at < sample.length; at++)
    positions[at] = (sample[at] - corner[at % 3]) / voxelSize;
  const voxels = await downsample(
    nestedIn(job, 0.05),
    { positions, stride: 3, dimensions },
    { voxelSize: 1 },
  );
  const centroids = checkCloud({ positions: voxels.positions, dimensions });
  const count = centroids.size;
  if (count > MOST_PLACES)
    throw invalidOption(
      "voxelSize",
      `${voxelSize} gives ${count} voxels, and the limit is ${MOST_PLACES}: give a larger one, or none`,
    );
  const [normals, rows] = [
    await voxelNormals(nestedIn(job, 0.05), centroids),
    new Float32Array(6 * count),
  ];
  for (let place = 0; place < count; place++) {
    for (let axis = 0; axis < dimensions; axis++) {
      rows[6 * place + axis] = centroids.positions[dimensions * place + axis];
      rows[6 * place + 3 + axis] = normals[3 * place + axis] || 0;
    }
  }
  setColumns(job, rows);
  const descriptors = job.allocate(DESCRIPTOR_BYTES * count);
  const { radius } = TUNING[dimensions];
  job.set({ descriptors, radius });
  return {
    count,
    middle: corner,
    rows,
    descriptors,
    radius,
    relief: await runFor(job, "describePlaces", count, 1),
  };
}

/** The most similar place of `other` for some places of `own`. With `avoided`, it lies away from that one. */
function findSimilar(
  job: Job,
  own: Places,
  chosen: Uint32Array,
  other: Places,
  avoided?: Uint32Array,
): Promise<Uint32Array> {
  const [descriptors, list] = [
    job.allocate(DESCRIPTOR_BYTES * chosen.length),
    job.allocate(4 * chosen.length),
  ];
  for (const [at, place] of chosen.entries())
    job.write(
      descriptors + at * DESCRIPTOR_BYTES,
      job.heap.view("uint8", own.descriptors + place * DESCRIPTOR_BYTES, DESCRIPTOR_BYTES),
    );
  if (avoided) job.write(list, avoided);
  setColumns(job, other.rows);
  job.set({ descriptors, others: other.descriptors, otherCount: other.count });
  job.set({ avoided: avoided ? list : 0, radius: other.radius });
  return runFor(job, "matchDescriptors", chosen.length, 1);
}

/** The poses on which matches agree. `ends` has their places in the source, and in the target. */
async function startsFor(
  job: Job,
  clouds: readonly Places[],
  ends: readonly Uint32Array[],
  voxelSize: number,
  dimensions: 2 | 3,
): Promise<Start[]> {
  const [count, [source, target]] = [ends[0].length, clouds];
  const matches = new Float32Array(6 * count).map((_, at) => {
    const side = Number(at % 6 > 2);
    return clouds[side].rows[6 * ends[side][Math.floor(at / 6)] + (at % 3)];
  });
  const padded = setColumns(job, matches);
  job.set({ agreements: job.allocate((count * padded) / 8), radius: LENGTH_TOLERANCE });
  await runFor(job, "findAgreements", count, 0);
  const partners = await runFor(job, "findPartners", count, 2 * PARTNERS);
  return startsFrom(matches, partners, dimensions).map(({ matrix, support }) => ({
    support,
    matrix: matrix.map((row, axis) => [
      ...row.slice(0, 3),
      source.middle.reduce(
        (sum, at, column) => sum - row[column] * at,
        target.middle[axis] + voxelSize * row[3],
      ),
    ]),
  }));
}

/** `samples` has the xyz of some of the source's points, and of the target's. */
export function findStarts(
  cpu: CpuCaller,
  samples: readonly Float64Array[],
  plan: AlignPlan,
  options?: CallOptions,
): Promise<Starts> {
  return cpu.run(kernels, true, options, async (job) => {
    const { dimensions } = plan;
    const sides = (): number[] =>
      samples.map((sample) =>
        spacingOf(sample, spreadOf(sample, 0.9).radius, TUNING[dimensions].places),
      );
    const growth = (USUAL_PLACES / TUNING[dimensions].places) ** (1 / (dimensions - 1));
    const [finer, coarser] = plan.voxelSize ? [plan.voxelSize, 0] : sides().sort((a, b) => a - b);
    const voxelSize = Math.max(finer, coarser / growth);
    const source = await placesOf(job, samples[0], voxelSize, plan);
    const target = await placesOf(job, samples[1], voxelSize, plan);
    const [own, other] = source.count <= target.count ? [source, target] : [target, source];
    const startsOf = (...ends: Uint32Array[]): Promise<Start[]> =>
      startsFor(
        job,
        [source, target],
        own === source ? ends : ends.reverse(),
        voxelSize,
        dimensions,
      );
    // The places with the most relief are matched, since flat ones look alike.
    const chosen = Uint32Array.from(own.relief.keys())
      .sort((a, b) => own.relief[b] - own.relief[a])
      .slice(0, MOST_MATCHES);
    const found = await findSimilar(job, own, chosen, other);
    const step = Math.ceil(chosen.length / SECOND_MATCHES);
    const [few, avoided] = [chosen, found].map((all) => all.filter((_, at) => at % step === 0));
    return {
      dimensions,
      voxelSize,
      leastSupport: Math.max(TUNING[dimensions].support * chosen.length, FEWEST_SUPPORT),
      starts: await startsOf(chosen, found),
      seconds: await startsOf(few, await findSimilar(job, own, few, other, avoided)),
    };
  });
}

/** The same, for a caller that is no job of the CPU engine. */
export function findStartsAlone(
  samples: readonly Float64Array[],
  plan: AlignPlan,
  options?: CallOptions,
): Promise<Starts> {
  return findStarts(new Cpu(), samples, plan, options);
}
