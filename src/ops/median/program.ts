import { cellsIn, positionIn } from "../../core/boxes.js";
import type { Triple } from "../../core/grid.js";
import { CHUNK_BYTES, UNUSED } from "./kernels/layout.js";
import type { Network } from "./network.js";

/**
 * A network as the program of `kernels/layout.ts`, for keys with these strides in bytes. Registers are
 * used again as soon as they are free, so that they stay in the fastest cache.
 */
export function programOf(
  { inputs, comparators, medians }: Network,
  strides: Triple,
): { words: Uint32Array; registerBytes: number } {
  const lastUse = new Map<number, number>();
  comparators.forEach(({ a, b }, at) => lastUse.set(a, at).set(b, at));
  for (const wire of medians) lastUse.set(wire, Infinity);
  const registers = new Map<number, number>();
  const free: number[] = [];
  let registerBytes = 0;

  function read(wire: number): number {
    if (wire >= cellsIn(inputs)) return 2 * registers.get(wire)!;
    return positionIn(inputs, wire).reduce((word, at, axis) => word + 2 * at * strides[axis], 1);
  }

  function write(wire: number | undefined): number {
    if (wire === undefined) return UNUSED;
    if (free.length === 0) {
      free.push(registerBytes);
      registerBytes += CHUNK_BYTES;
    }
    registers.set(wire, free.pop()!);
    return registers.get(wire)!;
  }

  const words = comparators.flatMap(({ a, b, low, high }, at) => {
    for (const wire of [a, b]) {
      if (lastUse.get(wire) === at && registers.has(wire)) free.push(registers.get(wire)!);
    }
    return [read(a), read(b), write(low), write(high)];
  });
  return { words: Uint32Array.from([...words, ...medians.map(read)]), registerBytes };
}
