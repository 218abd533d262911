import type { TypedArray } from "../core/dtype.js";
import { type CpuCaller, runInParallel } from "./runtime.js";
import type { KernelModule } from "./space.js";

const BYTES_PER_TASK = 2 ** 20;

/**
 * Zeroes a shared array on all threads. No kernel runs, but a module is needed because workers copy
 * only from a module's memory.
 */
export function zeroFill(cpu: CpuCaller, module: KernelModule, array: TypedArray): Promise<void> {
  const each = BYTES_PER_TASK / array.BYTES_PER_ELEMENT;
  return runInParallel(cpu, module, (job) => {
    const zeros = job.allocate(BYTES_PER_TASK);
    job.heap.view("uint8", zeros, BYTES_PER_TASK).fill(0);
    return job.run({
      tasks: Math.ceil(array.length / each),
      results: (task) => [[zeros, array.subarray(task * each, (task + 1) * each)]],
    });
  });
}
