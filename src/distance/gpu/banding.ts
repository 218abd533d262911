// Chooses how the lanes of a workgroup share the lines of one axis.
import { roundUp } from "../../gpu/buffers.js";
import type { GpuContext } from "../../gpu/context.js";
import type { Uniforms } from "../../gpu/encoder.js";
import { GROUP_SIZE } from "../../gpu/job.js";

export const TUNING = {
  /** The fewest lanes on a staircase. Small groups wait less at the barriers. */
  lanes: 256,
  /** Lines across x that a staircase takes side by side, so that they fill their memory sectors. */
  linesAcross: 8,
  /**
   * If a workgroup has fewer lines than this, many lanes of a subgroup would contend for one word.
   */
  turnsBelow: 4,
  /** Lanes that keep a large GPU busy: lines are cut into segments of bands until there are as many. */
  busyLanes: 2 ** 18,
  /** More rings of `nearby.wgsl` than this take longer than a staircase. */
  rings: 8,
  nearbyLanes: 256,
  /** The fewest lines side by side: a sector of memory. */
  nearbyAcross: 8,
  /** The most tasks for one workgroup. With fewer workgroups, abandoning the pass costs less. */
  groupTasks: 12,
  /** A staircase of fewer levels is as fast as the rings. */
  levelsForRings: 3,
};

/** The sites that a lane of `staircase.wgsl` holds, and its workgroup memory. */
const BLOCK_CELLS = 8;
const STAIR_LANE_BYTES = 44;

export interface Sharing<Values> {
  readonly lanes: number;
  readonly groups: number;
  readonly groupLines: number;
  readonly uniforms: Values;
}

interface LineSet {
  readonly count: number;
  readonly length: number;
  readonly words: number;
  readonly inner: number;
}

function powerAbove(count: number): number {
  return 2 ** Math.ceil(Math.log2(count));
}

/** Cuts lines into as few segments as keep the GPU busy: one lane per line where there are many. */
export function bandsFor(
  { count, words }: LineSet,
  mostSegments = GROUP_SIZE,
): Sharing<Record<"lineBits" | "segmentBits" | "segmentWords", number>> {
  const wanted = powerAbove(Math.max(TUNING.busyLanes / count, 1));
  const segments = Math.min(wanted, powerAbove(words), mostSegments);
  const uniforms = {
    lineBits: Math.log2(GROUP_SIZE / segments),
    segmentBits: Math.log2(segments),
    segmentWords: Math.ceil(words / segments),
  };
  const groupLines = GROUP_SIZE / segments;
  return { lanes: GROUP_SIZE, groups: Math.ceil(count / groupLines), groupLines, uniforms };
}

/**
 * How a workgroup shares the lines of a staircase, or `undefined` if a line is too long for one.
 */
export function stairsFor(
  { info: { limits } }: GpuContext,
  { count, length, inner }: Omit<LineSet, "words">,
): Sharing<Record<"lines" | "blocks" | "levels", number>> | undefined {
  const room = Math.min(
    limits.maxComputeWorkgroupStorageSize / STAIR_LANE_BYTES,
    limits.maxComputeInvocationsPerWorkgroup,
    limits.maxComputeWorkgroupSizeX,
  );
  const blocks = Math.ceil(length / BLOCK_CELLS);
  const wanted = powerAbove(Math.max(TUNING.lanes, blocks * (inner > 1 ? TUNING.linesAcross : 1)));
  const lanes = Math.min(wanted, 2 ** Math.floor(Math.log2(room)));
  if (blocks > lanes) return undefined;
  const lines = Math.floor(lanes / roundUp(blocks, BLOCK_CELLS));
  const levels = Math.max(Math.ceil((32 - Math.clz32(blocks - 1)) / 3), 1);
  const uniforms = { lines, blocks, levels };
  return { lanes, groups: Math.ceil(count / lines), groupLines: lines, uniforms };
}

/** The blocks that a workgroup of `nearby.wgsl` holds at most. */
export const NEARBY_SLOTS =
  TUNING.nearbyLanes + Math.max(2 * TUNING.rings * TUNING.nearbyAcross, TUNING.nearbyLanes / 4);

/**
 * Returns how a workgroup shares lines in the search for nearby sites, which covers at most `reach`
 * cells and an eighth of a line. Returns `undefined` if that is less than one ring.
 */
export function ringsFor(
  { count, length, inner }: Omit<LineSet, "words">,
  reach: number,
): Sharing<Uniforms> | undefined {
  const rings = Math.min(Math.floor(Math.min(reach, length / 8) / BLOCK_CELLS), TUNING.rings);
  if (rings < 1) return undefined;
  const [lanes, fewestLines] = [TUNING.nearbyLanes, inner > 1 ? TUNING.nearbyAcross : 1];
  const segments = Math.ceil((length * fewestLines) / (BLOCK_CELLS * lanes));
  const blocks = Math.ceil(length / BLOCK_CELLS / segments);
  const lines = segments > 1 ? fewestLines : Math.floor(lanes / blocks);
  const tasks = Math.ceil(count / lines) * segments;
  const groupTasks = Math.min(
    2 + Math.floor((tasks * lanes) / (4 * TUNING.busyLanes)) * 2,
    TUNING.groupTasks,
  );
  const halo = segments > 1 ? rings : 1;
  const uniforms = { tasks, groupTasks, lines, blocks, segments, halo, rings };
  return { lanes, groups: Math.ceil(tasks / groupTasks), groupLines: lines, uniforms };
}
