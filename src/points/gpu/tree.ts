// Builds a tree on the GPU: records in Morton order, and the nodes of `nodes.wgsl` over them.
import type { CloudLayout } from "../../core/cloud.js";
import { bytesOf } from "../../core/dtype.js";
import type { Slice } from "../../gpu/buffers.js";
import type { Arguments } from "../../gpu/encoder.js";
import type { GpuJob } from "../../gpu/job.js";
import type { InputMemory } from "../../gpu/results.js";
import { scan } from "../../gpu/scan.js";
import * as shaders from "../shaders.generated.js";
import { checkFits, type CloudInput, cloudToDevice } from "./cloud.js";
import { type Frame, frameFor, frameUniforms, surveyCloud } from "./frame.js";
import { recordBytes, type Records, sortRecords } from "./records.js";
import { TUNING } from "./tuning.js";

export interface Tree extends Records, Pick<CloudLayout, "dtype" | "dimensions"> {
  /**
   * The input's memory, which decides where the results of searches from the tree's own points go.
   */
  readonly source: InputMemory;
  readonly finite: number;
  readonly frame: Frame;
  readonly nodes: Slice;
  readonly nodeCount: number;
}

const NODE_BYTES = 80;

/** What `points.wgsl` and `walk.wgsl` read. */
export function treeArguments({ points, nodes, size, finite, nodeCount, frame }: Tree): Arguments {
  return { points, nodes, tree: { size, finite, nodeCount }, frame: frameUniforms(frame) };
}

function linkNodes(job: GpuJob, tree: Tree, levels: Slice, ranks: Slice): void {
  const { finite, nodeCount, nodes, full } = tree;
  const mixed = job.zeros(4 * nodeCount);
  const args = { ...treeArguments(tree), levels, ranks, mixed };
  const constants = { FULL: full, LEAF_POINTS: TUNING.leafPoints };
  const leaves = finite && nodeCount;
  job.clear(nodes);
  job.forEach(shaders.listLeaves, finite, args, constants);
  job.forEach(shaders.linkNodes, leaves, args, constants);
  job.forEach(shaders.fitBoxes, leaves, args, constants);
  job.forEach(shaders.finishNodes, 2 * nodeCount, args, constants);
  job.release(mixed);
}

/** A tree that is `kept` is a result of the call; any other is scratch memory. */
export async function buildTree(
  job: GpuJob,
  input: CloudInput,
  { kept = false } = {},
): Promise<Tree> {
  const allocate = (bytes: number): Slice => (kept ? job.allocate(bytes) : job.scratch(bytes));
  checkFits(job.context, input, recordBytes({ full: false }));
  const cloud = await cloudToDevice(job, input, 0, input.size);
  const surveyed = await surveyCloud(job, cloud);
  const frame = frameFor(surveyed);
  checkFits(job.context, input, recordBytes(frame));
  const { levels, ...records } = await sortRecords(job, cloud, surveyed, frame, allocate);

  const { finite } = surveyed;
  const flags = job.scratch(4 * finite + 4);
  job.forEach(shaders.flagLeaves, finite, { levels, flags }, { LEAF_POINTS: TUNING.leafPoints });
  scan(job, flags, finite + 1);
  const nodeCount = Math.max((await job.readWords(flags, 1, finite))[0], 1);
  checkFits(job.context, input, (NODE_BYTES * nodeCount) / Math.max(input.size, 1));
  const nodes = allocate(NODE_BYTES * nodeCount);
  const { source, dtype, dimensions } = input;
  const tree = { ...records, source, dtype, dimensions, finite, frame, nodes, nodeCount };
  linkNodes(job, tree, levels, flags);
  job.release(levels, flags);
  return tree;
}

/** The tree's points as they were given, without padding, and with NaN for the skipped ones. */
export function unpackTree(job: GpuJob, tree: Tree): CloudInput & { coordinates: Slice } {
  const { size, dtype, dimensions, full } = tree;
  const layout = { size, dtype, dimensions, stride: dimensions };
  checkFits(job.context, layout, 0);
  const coordinates = job.scratch(size * dimensions * bytesOf(dtype));
  const constants = { FULL: full, DOUBLES: dtype === "float64", DIMENSIONS: dimensions };
  job.forEach(shaders.unpackPoints, size, { ...treeArguments(tree), coordinates }, constants);
  return { ...layout, source: coordinates.buffer, coordinates };
}
