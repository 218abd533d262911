// Runs kernels over a cloud's points in the order given, a chunk at a time.
import type { HostCloud } from "../../core/cloud.js";
import { bytesOf } from "../../core/dtype.js";
import type { CallOptions } from "../../core/options.js";
import type { Delivery } from "../../cpu/dispatch.js";
import { aligned } from "../../cpu/heap.js";
import { fillOnThreads } from "../../cpu/arrays.js";
import type { CpuJob } from "../../cpu/job.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import type { Bounds, Lattice } from "../lattice.js";
import { type Kernel, kernels, type Uniform } from "./kernels.generated.js";
import { CHUNK_POINTS } from "./kernels/layout.js";

export type UnsortedJob = CpuJob<Kernel, Uniform>;

/** With fewer points than this, one thread finishes before the workers could start to help. */
const LARGE_POINTS = 200_000;

/** Work that `isLong` gets all threads, however few the points are. */
export function runUnsorted<Result>(
  cpu: CpuCaller,
  { size, stride, dimensions, dtype }: HostCloud,
  options: CallOptions | undefined,
  work: (job: UnsortedJob) => Promise<Result>,
  isLong = false,
): Promise<Result> {
  return cpu.run(kernels, isLong || size >= LARGE_POINTS, options, (job) => {
    job.set({
      size,
      pointBytes: stride * bytesOf(dtype),
      dimensions,
      isFloat64: dtype === "float64",
    });
    return work(job);
  });
}

interface Pass {
  readonly kernel: Kernel;
  readonly share: number;
  readonly resultBytes?: number;
  /** Gets the address of a chunk's results, and the chunk's first point and its end. */
  readonly take?: (results: number, first: number, end: number) => void;
  /** Gets the same before the chunk runs, and says which arrays its results are copied to. */
  readonly deliveries?: (results: number, first: number, end: number) => Delivery[];
}

export function forEachChunk(job: UnsortedJob, cloud: HostCloud, pass: Pass): Promise<void> {
  const { positions, size, stride, dtype } = cloud;
  const { kernel, share, resultBytes = 0, take, deliveries } = pass;
  const numbers = CHUNK_POINTS * stride;
  const resultOffset = aligned(Math.min(size, CHUNK_POINTS) * stride * bytesOf(dtype));
  const resultsOf = (chunk: number, slot: number): [number, number, number] => [
    slot + resultOffset,
    chunk * CHUNK_POINTS,
    Math.min((chunk + 1) * CHUNK_POINTS, size),
  ];
  job.set({ size, resultOffset });
  return job.run({
    kernel,
    share,
    tasks: Math.ceil(size / CHUNK_POINTS),
    slotBytes: resultOffset + resultBytes,
    fill: (chunk, slot) =>
      job.feed(slot, positions.subarray(chunk * numbers, (chunk + 1) * numbers)),
    results: (chunk, slot) => deliveries?.(...resultsOf(chunk, slot)) ?? [],
    drain: (chunk, slot) => take?.(...resultsOf(chunk, slot)),
  });
}

export async function boundsOf(job: UnsortedJob, cloud: HostCloud, share: number): Promise<Bounds> {
  const [min, max] = [Infinity, -Infinity].map((far) => [far, far, far]);
  let finite = 0;
  await forEachChunk(job, cloud, {
    kernel: "boundPoints",
    share,
    resultBytes: 56,
    take(results) {
      const found = job.heap.view("float64", results, 7);
      for (let axis = 0; axis < 3; axis++) {
        // Adding 0 turns -0 into 0.
        min[axis] = Math.min(min[axis], found[axis] + 0);
        max[axis] = Math.max(max[axis], found[3 + axis] + 0);
      }
      finite += found[6];
    },
  });
  return { min, max, finite };
}

export function setLattice(job: UnsortedJob, { corner, scaleAcross, scaleUp }: Lattice): void {
  job.set({ cornerX: corner[0], cornerY: corner[1], cornerZ: corner[2], scaleAcross, scaleUp });
}

/** Allocates a block and sets each of its bytes to `byte`. */
export function filled(job: UnsortedJob, bytes: number, byte: number): number {
  const address = job.allocate(bytes);
  fillOnThreads(job.heap.view("int32", address, Math.ceil(bytes / 4)), byte * 0x01010101);
  return address;
}
