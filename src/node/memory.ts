import { totalmem } from "node:os";
import { invalidOption, show } from "../core/errors.js";

const LEAST_MEMORY = 1e6;

/** The bytes of a `memory` option. GB is 10⁹ and GiB is 2³⁰. */
export function memoryBudget(memory?: number | string): number {
  if (memory === undefined) {
    return Math.floor(Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2);
  }
  const [, amount, prefix = "", binary] =
    /^(\d+\.?\d*(?:e\+\d+)?) ?(?:([kmgt])(i)?)?b?$/.exec(String(memory).trim().toLowerCase()) ?? [];
  const bytes =
    Number(amount) * (binary ? 1024 : 1000) ** (prefix ? "kmgt".indexOf(prefix) + 1 : 0);
  if (bytes >= LEAST_MEMORY) return Math.floor(bytes);
  throw invalidOption(
    "memory",
    `must be a size of 1MB or more, such as "2GB", but is ${show(memory)}`,
  );
}
