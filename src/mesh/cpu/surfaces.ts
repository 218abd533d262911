// The surface at a level, and those of all labels.
import { bytesOf } from "../../core/dtype.js";
import type { HostGrid } from "../../core/grid.js";
import type { MaskRule } from "../../core/mask.js";
import { checkTriangleCount, type MeshParts } from "../../core/mesh.js";
import { setCells, setRule, writeCells } from "../../cpu/cells.js";
import { SLAB_CELLS } from "../../cpu/kernels/layout.js";
import { cubeCases } from "../cube-cases.js";
import { smoothSurfaces } from "../smoothing.js";
import type { SurfacePlan } from "../surface.js";
import { delivered, type MeshJob } from "./job.js";
import { smoothingPasses } from "./smoothing.js";

export interface HostSurface {
  positions: Float32Array;
  indices: Uint32Array;
}

/** The numbers of a cube's edges, the next ones, and the keys of its corners. */
const CUBE_BYTES = 128;
/** The tasks of labels are made larger until their counts for each key fit this many entries. */
const MOST_CURSORS = 2 ** 21;

const rowsPerSlab = ({ width }: SurfacePlan): number => Math.ceil(SLAB_CELLS / width);

async function setGrid(job: MeshJob, plan: SurfacePlan): Promise<void> {
  const { margin, depth, height, width, rows, rowWords } = plan;
  const [spacingX, spacingY, spacingZ] = plan.spacing;
  job.set({ margin, depth, height, width, rowWords, spacingX, spacingY, spacingZ });
  job.set({
    rowsPerTask: rowsPerSlab(plan),
    cases: await job.store(cubeCases()),
    cuts: job.allocate(12 * rowWords * rows),
    rowStarts: job.allocate(16 * rows),
  });
}

/** The tasks that read the grid as it was given, and the range of voxels of each. */
function slabsOfRows(
  { cells, size }: HostGrid,
  plan: SurfacePlan,
): { tasks: number; each: number; rangeOf(task: number): [number, number] } {
  const each = rowsPerSlab(plan) * size[2];
  return {
    tasks: Math.ceil(cells / each),
    each,
    rangeOf: (task) => [task * each, Math.min((task + 1) * each, cells)],
  };
}

/** Gives the two totals that a kernel writes. */
function totalsOf(job: MeshJob, number: (totals: number) => unknown): number[] {
  const totals = job.allocate(16);
  number(totals);
  return [...job.heap.view("float64", totals, 2)];
}

/** Makes room for a surface, has `write` fill it, smooths it, and copies it out. */
async function writeSurface(
  job: MeshJob,
  { smooth }: SurfacePlan,
  [vertexCount, triangleCount, partCount]: number[],
  out: Partial<HostSurface> | undefined,
  write: () => Promise<void>,
): Promise<HostSurface> {
  checkTriangleCount(triangleCount);
  const [positions, indices] = [job.allocate(12 * vertexCount), job.allocate(12 * triangleCount)];
  const unsmoothed = smooth > 0 ? job.allocate(16 * vertexCount) : 0;
  job.set({ positions, indices, unsmoothed, vertexCount, triangleCount });
  await write();
  if (smooth > 0) {
    const surface = { vertexCount, triangleCount, partCount, unsmoothed };
    await smoothSurfaces(await smoothingPasses(job, surface), smooth);
  }
  return {
    positions: await delivered(job, positions, "float32", 3 * vertexCount, out?.positions),
    indices: await delivered(job, indices, "uint32", 3 * triangleCount, out?.indices),
  };
}

export async function surfaceAtLevel(
  job: MeshJob,
  grid: HostGrid,
  plan: SurfacePlan & { level: number; rule: MaskRule },
  out: Partial<HostSurface> | undefined,
): Promise<HostSurface> {
  if (plan.isEmpty) return { positions: new Float32Array(), indices: new Uint32Array() };
  const [{ rows, rowWords, level }, size] = [plan, bytesOf(grid.dtype)];
  await setGrid(job, plan);
  setRule(job, grid, plan.rule);
  // Packing reads up to 64 values past the last.
  const values = job.allocate((grid.cells + 64) * size);
  const insideBits = job.allocate(4 * rowWords * rows);
  job.heap.view("uint32", insideBits, rowWords * rows).fill(0);
  job.set({ values, insideBits, level });
  const slabs = slabsOfRows(grid, plan);
  await job.run({
    kernel: "packRows",
    tasks: slabs.tasks,
    share: 0.2,
    scratchBytes: 4 * rowWords + 16,
    fill: (task) =>
      writeCells(job, values + task * slabs.each * size, grid, ...slabs.rangeOf(task)),
  });
  const tasks = Math.ceil(rows / rowsPerSlab(plan));
  await job.run({ kernel: "countIsosurface", tasks, share: 0.2 });
  const [vertices, triangles] = totalsOf(job, job.kernels.numberRows);
  job.set({
    vertexOffsets: await job.store(Uint32Array.of(0, vertices)),
    triangleOffsets: await job.store(Uint32Array.of(0, triangles)),
  });
  return writeSurface(job, plan, [vertices, triangles, 1], out, async () => {
    await job.run({ kernel: "writeIsosurface", tasks, share: 0.5, scratchBytes: CUBE_BYTES });
    job.free(values);
  });
}

/** Gives the address of the keys, which have a margin of zeros. */
async function storeKeys(job: MeshJob, grid: HostGrid, plan: SurfacePlan): Promise<number> {
  const { depth, height, width, rows } = plan;
  // Finding cuts reads up to 32 keys past the last.
  const keys = job.allocate(4 * (rows * width + 32));
  const all = job.heap.view("uint32", keys, rows * width);
  all.fill(0, 0, height * width).fill(0, (depth - 1) * height * width);
  for (let row = height; row < rows; row += height)
    all.fill(0, (row - 1) * width, (row + 1) * width);
  setCells(job, grid);
  job.set({ keys });
  const { tasks, each, rangeOf } = slabsOfRows(grid, plan);
  await job.run({
    kernel: "storeKeys",
    tasks,
    share: 0.1,
    slotBytes: each * bytesOf(grid.dtype),
    fill: (task, slot) => writeCells(job, slot, grid, ...rangeOf(task)),
  });
  return keys;
}

/** The grid's values are keys below `keyCount`. There is a part for each key, and that of 0 is empty. */
export async function surfacesOfKeys(
  job: MeshJob,
  grid: HostGrid,
  plan: SurfacePlan,
  keyCount: number,
  out: Partial<HostSurface> | undefined,
): Promise<HostSurface & MeshParts> {
  await setGrid(job, plan);
  const keys = await storeKeys(job, grid, plan);
  const rowsPerTask = Math.max(
    rowsPerSlab(plan),
    Math.ceil(plan.rows / Math.min(Math.ceil(MOST_CURSORS / keyCount), 16 * job.threads)),
  );
  const tasks = Math.ceil(plan.rows / rowsPerTask);
  const [vertexOffsets, triangleOffsets] = [0, 1].map(() => job.allocate(4 * keyCount + 4));
  const cursors = job.allocate(8 * keyCount * tasks);
  job.set({ rowsPerTask, keyCount, cursors, vertexOffsets, triangleOffsets });
  const eachCube = { tasks, share: 0.2, scratchBytes: CUBE_BYTES };
  await job.run({ kernel: "findLabelCuts", tasks, share: 0.1 });
  await job.run({ kernel: "countLabels", ...eachCube });
  const [edges] = totalsOf(job, job.kernels.numberRows);
  const totals = totalsOf(job, (to) => job.kernels.numberLabels(tasks, to));
  const surface = await writeSurface(job, plan, [...totals, keyCount], out, async () => {
    const edgeVertices = job.allocate(8 * edges);
    job.set({ edgeVertices });
    await job.run({ kernel: "writeLabelVertices", tasks, share: 0.2 });
    await job.run({ kernel: "writeLabelTriangles", ...eachCube });
    job.free(keys, cursors, edgeVertices);
  });
  return {
    vertexOffsets: job.heap.view("uint32", vertexOffsets, keyCount + 1).slice(),
    triangleOffsets: job.heap.view("uint32", triangleOffsets, keyCount + 1).slice(),
    ...surface,
  };
}
