// Chooses how the lanes of a workgroup share the lines of one axis.
import type { GpuContext } from "../../gpu/context.js";
import { GROUP_SIZE } from "../../gpu/job.js";

export const TUNING = {
  /** Lanes a workgroup where lines are short: small groups wait less at the merging barriers. */
  lanes: 128,
  /** Lines across x that a workgroup takes side by side, so that loads fill their memory sectors. */
  linesAcross: 8,
  /** How far a cell looks outward before its workgroup builds envelopes instead. */
  outwardSteps: 4,
  /** Whether lines that fit workgroup memory go there. */
  inGroup: true,
  /** Lanes that keep a large GPU busy: lines that are not in workgroup memory are cut until there are as many. */
  busyLanes: 2 ** 18,
};

/** Workgroup memory beside the bands. */
const SPARE_BYTES = 64;

export interface Banding {
  readonly inGroup: boolean;
  readonly lanes: number;
  readonly groups: number;
  readonly uniforms: { lineBits: number; segmentBits: number; segmentWords: number };
}

interface LineSet {
  readonly count: number;
  readonly words: number;
  readonly inner: number;
}

function powerAbove(count: number): number {
  return 2 ** Math.ceil(Math.log2(count));
}

function share(
  { count, words }: LineSet,
  lanes: number,
  segments: number,
  inGroup: boolean,
): Banding {
  const uniforms = {
    lineBits: Math.log2(lanes / segments),
    segmentBits: Math.log2(segments),
    segmentWords: Math.ceil(words / segments),
  };
  return { inGroup, lanes, groups: Math.ceil((count * segments) / lanes), uniforms };
}

/** Cuts lines into as few segments as keep the GPU busy: one lane a line where there are many. */
export function shareInMemory(lines: LineSet, mostSegments = GROUP_SIZE): Banding {
  const wanted = powerAbove(Math.max(TUNING.busyLanes / lines.count, 1));
  return share(lines, GROUP_SIZE, Math.min(wanted, powerAbove(lines.words), mostSegments), false);
}

export function bandingFor(context: GpuContext, lines: LineSet, heightBytes: number): Banding {
  const room =
    (context.info.limits.maxComputeWorkgroupStorageSize - SPARE_BYTES) / (33 * heightBytes + 4);
  const mostLanes = Math.min(2 ** Math.floor(Math.log2(room)), GROUP_SIZE);
  const segments = powerAbove(lines.words);
  if (segments > mostLanes || !TUNING.inGroup) return shareInMemory(lines);
  const wanted = Math.max(TUNING.lanes, segments * (lines.inner > 1 ? TUNING.linesAcross : 1));
  return share(lines, Math.min(wanted, mostLanes), segments, true);
}
