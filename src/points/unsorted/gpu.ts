// Passes over a cloud's points in the order given.
import type { HostCloud } from "../../core/cloud.js";
import type { Slice } from "../../gpu/buffers.js";
import type { Arguments, Uniforms } from "../../gpu/encoder.js";
import { maskWords } from "../../gpu/flags.js";
import { type GpuJob, GROUP_SIZE } from "../../gpu/job.js";
import type { Paged } from "../../gpu/paged.js";
import { isOnGpu } from "../../gpu/results.js";
import { scan } from "../../gpu/scan.js";
import type { Shader } from "../../gpu/shader.js";
import { type CloudInput, cloudToDevice, type DeviceCloud } from "../gpu/cloud.js";
import { doubleWords } from "../gpu/frame.js";
import type { Bounds, Lattice } from "../lattice.js";
import { type Sample, sampleOf } from "../sample.js";
import { boundPoints, flagFinite, takeSample } from "../shaders.generated.js";

/**
 * The number of points for each invocation. A workgroup's sums of 48-bit terms then fit 64 bits.
 */
const ITEMS_EACH = 16;

/** Runs a pass that includes `partials.wgsl`, and reads each workgroup's `count` partials. */
export async function reduceCloud(
  job: GpuJob,
  shader: Shader,
  cloud: DeviceCloud,
  count: number,
  args: Arguments,
): Promise<BigUint64Array> {
  const groups = Math.ceil(cloud.size / (GROUP_SIZE * ITEMS_EACH));
  const partials = job.scratch(8 * count * groups);
  const all = { ...cloud.args, ...args, partials, items: { count: cloud.size } };
  job.dispatch(shader, groups, all, { ...cloud.constants, ITEMS_EACH });
  const found = await job.download(partials, new BigUint64Array(count * groups));
  job.release(partials);
  return found;
}

export async function boundsOf(job: GpuJob, cloud: DeviceCloud): Promise<Bounds> {
  const counter = job.zeros(4);
  const partials = await reduceCloud(job, boundPoints, cloud, 6, { finite: counter });
  const [finite] = await job.readWords(counter, 1);
  const keys = new BigUint64Array(6);
  partials.forEach((key, at) => key > keys[at % 6] && (keys[at % 6] = key));
  const bits = keys
    .map((key, at) => (at < 3 ? ~key : key))
    .map((rising) => (rising >> 63n ? rising ^ (1n << 63n) : ~rising));
  const ends = [...new Float64Array(bits.buffer)];
  return { min: ends.slice(0, 3), max: ends.slice(3), finite };
}

export async function sampleOnGpu(job: GpuJob, input: CloudInput, most: number): Promise<Sample> {
  const { source, size } = input;
  if (!isOnGpu(source))
    return sampleOf({ ...input, positions: source as HostCloud["positions"] }, most);
  const cloud = await cloudToDevice(job, input, 0, size);
  const count = Math.max(Math.min(most, size), 1);
  const [ranks, sample] = [job.scratch(4 * size + 4), job.scratch(8 + 24 * count)];
  const args = { ...cloud.args, ranks, sample, sampling: { size } };
  job.forEach(flagFinite, size + 1, args, cloud.constants);
  scan(job, ranks, size + 1);
  job.forEach(takeSample, count, args, cloud.constants);
  const numbers = await job.download(sample, new Float64Array(1 + 3 * count));
  job.release(ranks, sample);
  const [finite] = numbers;
  return { points: numbers.subarray(1, 1 + 3 * Math.min(count, finite)), finite };
}

export function latticeUniforms({ corner: [x, y, z], scaleAcross, scaleUp }: Lattice): Uniforms {
  return {
    cornerXy: doubleWords(x, y),
    cornerZ: doubleWords(z),
    scaleAcross: doubleWords(scaleAcross),
    scaleUp: doubleWords(scaleUp),
  };
}

/** Writes words of 0 or 1 as bytes. */
export function narrowFlags(job: GpuJob, flags: Slice, count: number, bytes: Paged): void {
  maskWords(job, { pages: [flags], pageBytes: flags.size }, count, { least: 1 }, bytes);
}
