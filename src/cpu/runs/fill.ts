// Fills the GPU engine's results on the CPU's threads.
import type { TypedArray } from "../../core/dtype.js";
import type { Fillers, Runs } from "../../core/runs.js";
import { type CpuCaller, runInParallel } from "../runtime.js";
import { kernels } from "./kernels.generated.js";

const ZEROS_PER_TASK = 2 ** 20;

/** Zeroes a shared array. No kernel runs, but workers copy only from a module's memory. */
function zeroFill(cpu: CpuCaller, array: TypedArray): Promise<void> {
  const each = ZEROS_PER_TASK / array.BYTES_PER_ELEMENT;
  return runInParallel(cpu, kernels, (job) => {
    const zeros = job.allocate(ZEROS_PER_TASK);
    job.heap.view("uint8", zeros, ZEROS_PER_TASK).fill(0);
    return job.run({
      tasks: Math.ceil(array.length / each),
      results: (task) => [[zeros, array.subarray(task * each, (task + 1) * each)]],
    });
  });
}

function fillFromRuns(cpu: CpuCaller, target: Uint8Array, runs: Runs): Promise<void> {
  const { count, maskCount, groupMasks } = runs;
  return runInParallel(cpu, kernels, async (job) => {
    const [masks, values] = [job.allocate(4 * maskCount), job.allocate(4 * count + 12)];
    const ranks = await job.store(runs.ranks);
    await runs.fetch(
      job.heap.view("uint32", masks, maskCount),
      job.heap.view("uint32", values, count),
    );
    job.set({ masks, maskCount, taskMasks: groupMasks, values, ranks });
    const slotBytes = 128 * groupMasks;
    await job.run({
      kernel: "expandRuns",
      tasks: runs.ranks.length,
      slotBytes,
      scratchBytes: 128,
      results: (task, slot) => [[slot, target.subarray(task * slotBytes, (task + 1) * slotBytes)]],
    });
  });
}

export function fillersOn(cpu: CpuCaller): Fillers {
  return {
    threads: cpu.threads,
    withZeros: (array) => zeroFill(cpu, array),
    fromRuns: (target, runs) => fillFromRuns(cpu, target, runs),
  };
}
