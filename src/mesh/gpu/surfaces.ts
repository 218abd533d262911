// The surface at a level, and those of all labels. Cut edges and triangles are counted and scanned word by
// word, and then written in their places. Those of labels are then sorted by key.
import { bytesOf } from "../../core/dtype.js";
import type { MaskRule } from "../../core/mask.js";
import { checkTriangleCount, type MeshParts } from "../../core/mesh.js";
import { type Slice, subslice } from "../../gpu/buffers.js";
import type { Arguments } from "../../gpu/encoder.js";
import { cellConstants, type GridInput, ruleUniforms, toDevice, wordsOf } from "../../gpu/grids.js";
import { type GpuJob, GROUP_SIZE } from "../../gpu/job.js";
import { orderUniforms } from "../../gpu/order-keys.js";
import type { InputMemory } from "../../gpu/results.js";
import { scan } from "../../gpu/scan.js";
import type { Constants } from "../../gpu/shader.js";
import { sortPairs } from "../../gpu/sort.js";
import { cubeCases } from "../cube-cases.js";
import { EDGE_MARGIN, EDGE_PARTS, SMOOTHING_BITS } from "../kernels/layout.js";
import * as shaders from "../shaders.generated.js";
import { smoothSurfaces } from "../smoothing.js";
import type { SurfacePlan } from "../surface.js";
import { type AnyResult, checkBinding, type ColumnShape, columnOf, suits } from "./results.js";
import { smoothingPasses } from "./smoothing.js";

export type AnySurface = Record<"positions" | "indices", AnyResult>;

/** Where a surface goes: where `source` is, and into those parts of `out` that have its size. */
export interface Destination {
  readonly source: InputMemory;
  readonly out?: Partial<AnySurface>;
}

interface Counted {
  readonly args: Arguments;
  readonly constants: Constants;
  readonly words: number;
  readonly edges: number;
  readonly triangles: number;
}

/** Each cut edge is in four cubes, so fewer than this many cannot overflow the count of triangles. */
const MOST_EDGES = 2 ** 28;

/** Finds and numbers the cut edges and the triangles. Without a `rule`, the values are keys. */
async function countSurface(
  job: GpuJob,
  input: GridInput,
  plan: SurfacePlan,
  rule?: MaskRule,
): Promise<Counted> {
  const words = plan.isEmpty ? 0 : plan.rows * plan.rowWords;
  checkBinding(
    job,
    Math.max(input.cells * bytesOf(input.dtype), 12 * words),
    `${input.cells} voxels`,
  );
  const { margin, depth, height, width, rowWords, spacing } = plan;
  const args = {
    grid: { spacing, margin, depth, height, width, rowWords, smooths: plan.smooth > 0 },
    cells: (await toDevice(job, input)).array.pages[0],
    order: orderUniforms(input.dtype),
    cases: await job.table(cubeCases()),
    insideBits: rule && job.scratch(4 * words),
    cuts: job.scratch(12 * words),
    edgeStarts: job.scratch(12 * words),
    triangleStarts: job.scratch(4 * words),
  };
  const ofCells = cellConstants(input.dtype);
  const constants = { ...ofCells, LABELS: !rule };
  if (rule) {
    const packing = { ...args, rule: ruleUniforms(input.dtype, rule), items: { count: words } };
    job.dispatch(shaders.packInside, Math.ceil((8 * words) / GROUP_SIZE), packing, ofCells);
  }
  job.forEach(shaders.findCuts, words, args, constants);
  const unused = { corners: job.scratch(4), pairs: job.scratch(8) };
  job.forEach(
    shaders.marchCubes,
    words,
    { ...args, ...unused, marching: { writes: false } },
    constants,
  );
  const totals = job.scratch(512);
  scan(job, args.edgeStarts, 3 * words, subslice(totals, 0, 16));
  scan(job, args.triangleStarts, words, subslice(totals, 256, 16));
  const { 0: edges, 64: triangles } = await job.readWords(totals, 65);
  checkTriangleCount(edges < MOST_EDGES ? triangles : 2 * edges);
  checkBinding(job, Math.max(12 * triangles, 16 * edges), `${triangles} triangles`);
  job.progress(0.4);
  return { args, constants, words, edges, triangles };
}

/** Makes room for a surface, has `write` fill its vertices and its indices, and smooths it. */
async function writeSurface(
  job: GpuJob,
  { smooth, spacing }: SurfacePlan,
  parts: MeshParts,
  { source, out }: Destination,
  write: (vertices: Slice, indices: Slice) => void,
): Promise<AnySurface> {
  const [vertexCount, triangleCount] = [parts.vertexOffsets.at(-1)!, parts.triangleOffsets.at(-1)!];
  const open = (used: unknown, shape: ColumnShape): [AnyResult, Slice, () => Promise<unknown>] => {
    const column = columnOf(job, source, shape, suits(used, source, shape) ? used : undefined);
    return [column.result, ...column.open(0, shape.items)];
  };
  const columns = [
    open(out?.positions, { dtype: "float32", items: vertexCount, each: 3, isCloud: true }),
    open(out?.indices, { dtype: "uint32", items: triangleCount, each: 3 }),
  ];
  const [positions, indices] = columns.map(([, slice]) => slice);
  const unsmoothed = smooth > 0 ? job.scratch(16 * vertexCount) : undefined;
  write(unsmoothed ?? positions, indices);
  if (unsmoothed) {
    await smoothSurfaces(
      smoothingPasses(job, parts, { unsmoothed, indices, positions }, spacing),
      smooth,
    );
  }
  for (const [, , commit] of columns) await commit();
  return { positions: columns[0][0], indices: columns[1][0] };
}

export async function surfaceAtLevel(
  job: GpuJob,
  input: GridInput,
  plan: SurfacePlan & { level: number; rule: MaskRule },
  destination: Destination,
): Promise<AnySurface> {
  const { args, constants, words, edges, triangles } = await countSurface(
    job,
    input,
    plan,
    plan.rule,
  );
  const parts = {
    vertexOffsets: Uint32Array.of(0, edges),
    triangleOffsets: Uint32Array.of(0, triangles),
  };
  return writeSurface(job, plan, parts, destination, (vertices, corners) => {
    const crossing = { level: wordsOf("float64", plan.level + 0) };
    const sizes = { EDGE_PARTS, EDGE_MARGIN, SMOOTHING_BITS };
    job.forEach(
      shaders.visitCuts,
      3 * words,
      { ...args, vertices, crossing },
      { ...constants, ...sizes },
    );
    job.forEach(
      shaders.marchCubes,
      words,
      { ...args, corners, marching: { writes: true } },
      constants,
    );
  });
}

/** Sorts pairs by key, and gives them with the start of each key and the end of the last. */
async function sortByKey(
  job: GpuJob,
  unsorted: Slice,
  length: number,
  keyCount: number,
): Promise<[Slice, Uint32Array]> {
  const pairs =
    length > 0 ? sortPairs(job, unsorted, length, Math.ceil(Math.log2(keyCount))) : unsorted;
  const starts = job.scratch(4 * keyCount + 4);
  job.forEach(shaders.findKeyStarts, keyCount + 1, { pairs, starts, list: { length } });
  return [pairs, await job.readWords(starts, keyCount + 1)];
}

/** The grid's values are keys below `keyCount`. There is a part for each key, and that of 0 is empty. */
export async function surfacesOfKeys(
  job: GpuJob,
  input: GridInput,
  plan: SurfacePlan,
  keyCount: number,
  destination: Destination,
): Promise<AnySurface & MeshParts> {
  checkBinding(job, 32 * keyCount, `${keyCount} labels`);
  const {
    args,
    constants,
    words,
    edges: edgeCount,
    triangles,
  } = await countSurface(job, input, plan);
  checkBinding(job, 32 * edgeCount, `${triangles} triangles`);
  const [edges, ends] = [job.scratch(8 * edgeCount), job.scratch(16 * edgeCount)];
  const [corners, keyed] = [job.scratch(12 * triangles), job.scratch(8 * triangles)];
  job.forEach(shaders.visitCuts, 3 * words, { ...args, edges, pairs: ends }, constants);
  job.forEach(
    shaders.marchCubes,
    words,
    { ...args, corners, pairs: keyed, marching: { writes: true } },
    constants,
  );
  const [sortedEnds, starts] = await sortByKey(job, ends, 2 * edgeCount, keyCount);
  const [sortedTriangles, triangleOffsets] = await sortByKey(job, keyed, triangles, keyCount);
  const first = starts[1];
  const parts = {
    vertexOffsets: starts.map((start) => Math.max(start - first, 0)),
    triangleOffsets,
  };
  const surface = await writeSurface(job, plan, parts, destination, (vertices, indices) => {
    const edgeVertices = job.scratch(8 * edgeCount);
    const placing = { ...args, pairs: sortedEnds, edges, edgeVertices, vertices, list: { first } };
    job.forEach(shaders.placeLabelVertices, 2 * edgeCount - first, placing, { SMOOTHING_BITS });
    job.forEach(shaders.gatherLabelTriangles, 3 * triangles, {
      pairs: sortedTriangles,
      corners,
      edgeVertices,
      indices,
    });
    job.release(edges, sortedEnds, sortedTriangles, corners, edgeVertices);
  });
  return { ...parts, ...surface };
}
