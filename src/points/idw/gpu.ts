// IDW on the GPU: a search for the nearest points in x and y, and a pass that weighs them.
import type { Slice } from "../../gpu/buffers.js";
import { checkHandle, isHandle } from "../../gpu/handles.js";
import type { GpuJob } from "../../gpu/job.js";
import {
  checkFits,
  type CloudInput,
  cloudOnHost,
  cloudToDevice,
  type DeviceCloud,
} from "../gpu/cloud.js";
import { doubleWords } from "../gpu/frame.js";
import { forEachBatch, searchOf } from "../gpu/neighbors.js";
import { batchesOf, cutRows, type Rows } from "../gpu/queries.js";
import { findNeighbors } from "../gpu/search.js";
import { buildTree, type Tree } from "../gpu/tree.js";
import {
  flattenPoints,
  listOuterPoints,
  placePixels,
  weighNeighbors,
} from "../shaders.generated.js";
import { sampleOnGpu } from "../unsorted/gpu.js";
import { type Hull, HULL_SAMPLE, hullOf, hullOfCloud, interiorOf, spansOf } from "./hull.js";
import { IDW_NEIGHBORS, type MapFilling } from "./plan.js";

/** An x and a y in float64. */
const PLACE_BYTES = 16;
/** So many places are searched at once, which bounds the scratch memory. */
const MOST_PLACES = 2 ** 21;

const placesIn = ({ buffer }: Slice, size: number): CloudInput => ({
  source: buffer,
  dtype: "float64",
  size,
  stride: 2,
  dimensions: 2,
});

interface Sources {
  readonly cloud: DeviceCloud;
  readonly tree: Tree;
  /** A word for each point, which is 1 if the tree has it. */
  readonly flags: Slice;
}

function flatten(
  job: GpuJob,
  cloud: DeviceCloud,
  { first, count }: Rows,
  chosen?: Slice,
): Record<"places" | "flags", Slice> {
  const results = { places: job.scratch(PLACE_BYTES * count), flags: job.scratch(4 * count) };
  const flattening = { first, hasChosen: chosen !== undefined };
  const args = { ...cloud.args, ...results, flattening, chosen: chosen ?? cloud.args.coordinates };
  job.forEach(flattenPoints, count, args, cloud.constants);
  return results;
}

async function sourcesOf(job: GpuJob, input: CloudInput, isGround: unknown): Promise<Sources> {
  const { size } = input;
  checkFits(job.context, input, PLACE_BYTES);
  let chosen: Slice | undefined;
  if (isHandle(isGround)) {
    checkHandle(job.context, isGround, "isGround");
    chosen = { buffer: isGround.buffer, offset: 0, size: 4 * Math.ceil(size / 4) };
  } else if (isGround) chosen = await job.table(isGround as Uint8Array);
  const cloud = await cloudToDevice(job, input, 0, size);
  const { places, flags } = flatten(job, cloud, { first: 0, count: size }, chosen);
  const tree = await buildTree(job, placesIn(places, size));
  job.release(places);
  return { cloud, tree, flags };
}

interface Interpolation {
  readonly count: number;
  readonly maxDistance: number;
  readonly values: Slice;
  readonly isHeight: boolean;
  readonly isWide: boolean;
  placesOf(rows: Rows): Slice;
}

function interpolate(job: GpuJob, { cloud, tree }: Sources, work: Interpolation): Promise<void> {
  const { count, maxDistance: radius, values, isHeight, isWide } = work;
  const k = IDW_NEIGHBORS;
  const [fitting] = batchesOf(job, placesIn(values, MOST_PLACES), 4 * k);
  return forEachBatch(job, cutRows(count, fitting.count), async (rows) => {
    const places = work.placesOf(rows);
    const [queries, all] = [placesIn(places, rows.count), { ...rows, first: 0 }];
    const search = await searchOf(job, tree, queries, all, { radius, excludeSelf: false });
    const [indices, distances] = [0, 1].map(() => job.scratch(4 * k * rows.count));
    await findNeighbors(job, search, { k, indices, distances });
    const weighing = { first: rows.first, k, isHeight, isWide };
    const args = { ...cloud.args, places, indices, values, weighing };
    job.forEach(weighNeighbors, rows.count, args, cloud.constants);
  });
}

/** Only the points near the edge go to the host, unless they are many, as on a ring. */
async function hullOnGpu(job: GpuJob, input: CloudInput, cloud: DeviceCloud): Promise<Hull> {
  if (input.size <= HULL_SAMPLE) return hullOfCloud(await cloudOnHost(job, input));
  const { points, finite } = await sampleOnGpu(job, input, HULL_SAMPLE);
  if (finite <= HULL_SAMPLE) return hullOf(points, 3);
  const { corner, scales, limits } = interiorOf(points);
  const [room, exponent] = [Math.ceil(finite / 8), Math.round(-Math.log2(scales[0]))];
  const interior = {
    corner: doubleWords(...corner),
    scales: scales.map((scale) => scale * 2 ** exponent),
    ...{ exponent, strips: limits.length / 2, room },
  };
  const [total, places] = [job.zeros(4), job.scratch(PLACE_BYTES * room)];
  const args = { ...cloud.args, interior, limits: await job.table(limits), total, places };
  job.forEach(listOuterPoints, input.size, args, cloud.constants);
  const [count] = await job.readWords(total, 1);
  if (count > room) return hullOfCloud(await cloudOnHost(job, input));
  return hullOf(await job.download(places, new Float64Array(2 * count)), 2);
}

export async function fillMap(
  job: GpuJob,
  input: CloudInput,
  isGround: unknown,
  { axes, isWide, takesAll, maxDistance }: MapFilling,
  values: Slice,
): Promise<void> {
  const sources = await sourcesOf(job, input, isGround);
  const hull = await job.scoped(() => hullOnGpu(job, input, sources.cloud));
  const spans = await job.table(spansOf(hull, axes));
  const lattice = {
    firsts: doubleWords(...axes.map(({ first }) => first + 0.5)),
    sides: doubleWords(...axes.map(({ side }) => side)),
    shifts: doubleWords(...axes.map(({ shift }) => shift)),
    ...{ width: axes[0].count, isWide, takesAll },
  };
  await interpolate(job, sources, {
    ...{ count: axes[0].count * axes[1].count, maxDistance, values, isHeight: false, isWide },
    placesOf({ first, count }) {
      const places = job.scratch(PLACE_BYTES * count);
      job.forEach(placePixels, count, { pixels: { ...lattice, first }, values, spans, places });
      return places;
    },
  });
}

/** Fills `heights`. It gives a word for each point, which is 1 for the finite ground, and their number. */
export async function measureHeights(
  job: GpuJob,
  input: CloudInput,
  isGround: unknown,
  heights: Slice,
): Promise<{ flags: Slice; count: number }> {
  const sources = await sourcesOf(job, input, isGround);
  await interpolate(job, sources, {
    ...{ count: input.size, maxDistance: Infinity, values: heights, isHeight: true, isWide: false },
    placesOf: (rows) => flatten(job, sources.cloud, rows).places,
  });
  return { flags: sources.flags, count: sources.tree.finite };
}
