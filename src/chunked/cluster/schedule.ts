// Clusters each tile with a halo one radius wide, and joins the pieces through the halo's points.
// For DBSCAN an earlier stage finds the core points, so the halo is in effect two radii wide.
import { checkCloud } from "../../core/cloud.js";
import { invalid } from "../../core/errors.js";
import { ANY_SIZE } from "../../core/options.js";
import { usablePositions } from "../../io/survey/excluded.js";
import { type ClusterOptions, planCluster } from "../../ops/cluster/plan.js";
import { where } from "../../points/where.js";
import { Contacts, Numbering, renumber } from "../numbering.js";
import type { Schedule, TaskContext } from "../schedule.js";
import type { Scratch } from "../scratch.js";
import type { State } from "../state.js";
import { TileFolder } from "../tiles/folder.js";
import type { ChunkedClusters } from "../types.js";
import { type Sample, sampleOf, Survey } from "./survey.js";
import { Tally } from "./tally.js";
import { BYTES_PER_POINT, type TileLayout } from "./tiles.js";

export interface ClusterRequest {
  readonly input: string;
  readonly tiles: readonly string[];
  readonly dimensions: 2 | 3;
  readonly output: boolean;
  readonly table: boolean;
  readonly where?: string;
  readonly tileFormat?: "laz";
  readonly options: ClusterOptions<never>;
}

/** The number of neighbours that are listed in one batch. */
const PAIRS_PER_BATCH = 2 ** 20;

export async function clusterSchedule(
  { request, layout }: State<ClusterRequest, TileLayout>,
  scratch: Scratch,
): Promise<Schedule<ChunkedClusters>> {
  const { tiles, dimensions, tileFormat: format = "las" } = request;
  const plan = planCluster(request.options);
  const { radius, minPoints } = plan;
  const survey = new Survey(scratch, tiles.length, radius, dimensions, layout.stretch);
  const numbering = new Numbering(scratch, tiles.length, 1, ANY_SIZE);
  const tally = new Tally(scratch, tiles.length);
  const cores = scratch.recordStore<{ flags: Uint8Array }>("cores");
  /**
   * The piece of each of the tile's points, or 0 if it is not a core point, and the halo points
   * that those pieces touch.
   */
  const links = scratch.recordStore<{ pieces: Uint32Array; reached: Uint32Array }>("links");
  const coresOf =
    minPoints > 1 ? (tile: number): Uint8Array => cores.read(tile, "flags") : undefined;
  const folder = new TileFolder(request, layout, scratch);
  const { points } = folder;

  async function gather(
    tile: number,
    context: TaskContext,
    flagsOf?: typeof coresOf,
  ): Promise<Sample[]> {
    const samples: Sample[] = [];
    let count = 0;
    for (const sample of survey.around(tile, flagsOf)) {
      count += samples[samples.push(sample) - 1].indices.length;
      const what = `${tiles[tile]}, with ${count} points in and around it,`;
      await context.reserve(
        what,
        count * BYTES_PER_POINT,
        "cut the survey into tiles that overlap less",
      );
    }
    return samples;
  }

  async function unpack(tile: number, context: TaskContext): Promise<void> {
    const file = await folder.read(tile, context);
    const positions = usablePositions(file, request.where) as Float64Array;
    if (request.where !== undefined) {
      where(request.where)(file).forEach(
        (meets, at) => meets || positions.fill(NaN, 3 * at, 3 * at + 3),
      );
    }
    survey.store(tile, positions);
  }

  async function index(): Promise<void> {
    if (survey.gatherBounds() || request.where === undefined) return;
    throw invalid(`no point of the tiles has ${request.where}: check their extent and classes`);
  }

  async function findCores(tile: number, context: TaskContext): Promise<void> {
    const samples = await gather(tile, context);
    const tree = await (await context.engine()).buildOctree(survey.cloudOf(samples));
    const counts = await tree.count("self", { radius }).finally(() => tree.dispose());
    const flags = new Uint8Array(layout.points[tile]).map((_, at) => +(counts[at] >= minPoints));
    cores.write(tile, { flags });
  }

  /** The tile's own points come first, so its pieces get the lowest labels, in the right order. */
  async function link(tile: number, context: TaskContext): Promise<void> {
    const samples = await gather(tile, context, coresOf);
    const { labels } = await (await context.engine()).cluster(survey.cloudOf(samples), { radius });
    const pieces = new Uint32Array(layout.points[tile]);
    const [firsts, reached]: number[][] = [[], []];
    let at = 0;
    for (const { tile: other, indices } of samples) {
      for (const index of indices) {
        const piece = labels[at++];
        if (other === tile) {
          pieces[index] = piece;
          if (piece > firsts.length) firsts.push(index);
        } else if (other < tile && piece <= firsts.length) reached.push(other, index, piece);
      }
    }
    numbering.pieces.write(tile, { firsts: Float64Array.from(firsts) });
    links.write(tile, { pieces, reached: Uint32Array.from(reached) });
  }

  async function join(tile: number): Promise<void> {
    const reached = links.read(tile, "reached");
    const contacts = new Contacts();
    for (let at = 0; at < reached.length;) {
      const other = reached[at];
      const pieces = links.read(other, "pieces");
      for (; reached[at] === other; at += 3)
        contacts.add(tile, reached[at + 2], other, pieces[reached[at + 1]]);
    }
    numbering.contacts.write(tile, { pairs: contacts.toArray() });
  }

  function numbersOf(tile: number, indices?: Uint32Array): Float64Array {
    const [pieces, numbers] = [links.read(tile, "pieces"), numbering.numbers.read(tile, "numbers")];
    return new Float64Array((indices ?? pieces).length).map((_, at) => {
      const piece = pieces[indices ? indices[at] : at];
      return piece === 0 ? 0 : numbers[piece - 1];
    });
  }

  /** Gives each point that is not a core point the lowest cluster number within the radius. */
  async function claimBorders(
    tile: number,
    numbers: Float64Array,
    context: TaskContext,
  ): Promise<void> {
    const samples = await gather(tile, context, coresOf);
    const cloud = survey.cloudOf(samples);
    const ofCore = new Float64Array(checkCloud(cloud).size);
    samples.reduce(
      (at, { tile, indices }) => (ofCore.set(numbersOf(tile, indices), at), at + indices.length),
      0,
    );
    const loose = sampleOf(tile, survey.positionsOf(tile), (index) => numbers[index] === 0);
    const batch = Math.ceil(PAIRS_PER_BATCH / minPoints);
    const tree = await (await context.engine()).buildOctree(cloud);
    try {
      for (let first = 0; first < loose.indices.length; first += batch) {
        const queries = survey.cloudOf([
          { positions: loose.positions.subarray(3 * first, 3 * (first + batch)) },
        ]);
        const { offsets, indices } = await tree.within(queries, {
          radius,
          sorted: false,
          distances: false,
        });
        for (let query = 0; query + 1 < offsets.length; query++) {
          let lowest = Infinity;
          for (let at = offsets[query]; at < offsets[query + 1]; at++)
            lowest = Math.min(lowest, ofCore[indices[at]]);
          if (lowest < Infinity) numbers[loose.indices[first + query]] = lowest;
        }
      }
    } finally {
      tree.dispose();
    }
  }

  async function assign(tile: number, context: TaskContext): Promise<void> {
    const numbers = numbersOf(tile);
    if (coresOf && numbers.includes(0)) await claimBorders(tile, numbers, context);
    const cloud = request.table
      ? { positions: survey.positionsOf(tile), stride: 3, dimensions }
      : undefined;
    tally.addTile(tile, numbers, cloud);
  }

  async function write(tile: number, context: TaskContext): Promise<void> {
    const file = await folder.read(tile, context);
    const { rows, numbers } = tally.labelsOf(tile);
    const attributes = {
      ...file.attributes,
      cluster: renumber(rows, numbers, tally.counts().count),
    };
    await folder.write(tile, { ...file, attributes }, { format });
  }

  const each = folder.each.bind(folder);
  const once = { tasks: 1, weight: 0.1, gathers: true };
  return {
    ...folder.needs,
    stages: [
      each("unpack", 4, unpack),
      { ...once, name: "index", run: index },
      ...(coresOf ? [each("cores", 4, findCores)] : []),
      each("link", 4, link),
      each("join", 0.2, join),
      numbering.stage([]),
      { ...each("assign", coresOf ? 3 : 1, assign), frees: ["positions", "cores", "links"] },
      {
        ...once,
        name: "settle",
        run: (_, context) => tally.settle(numbering.count, plan, context),
      },
      ...(request.output ? [each("write", 5, write)] : []),
    ],
    async finish(context) {
      const { count, members } = tally.counts();
      const table = request.table && (await tally.table(dimensions, context));
      if (request.output) folder.writeList(format, { count });
      return { count, points, noise: points - members, tiles: [...tiles], ...(table && { table }) };
    },
  };
}
