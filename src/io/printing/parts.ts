// Prints a long text in parts, on all cores if there is enough of it.
import { acquirePool } from "#codec-pool";
import { type CodecPool, inOrder } from "../pool/pool.js";
import { printPart, type TextPart } from "./template.js";

/** Printing this many numbers takes about as long as starting the threads. */
const POOL_VALUES = 2 ** 21;
const PARTS_AT_ONCE = 32;

/** `expected` is the count of numbers, where that is known before the parts are. */
export async function* printParts(
  parts: Iterable<TextPart>,
  threads: number | undefined,
  expected = 0,
): AsyncGenerator<Uint8Array> {
  let pool = undefined as CodecPool | undefined;
  let seen = 0;
  function* tasks(): Generator<() => Promise<Uint8Array>> {
    for (const part of parts) {
      seen += part.values;
      if (Math.max(seen, expected) > POOL_VALUES) pool ??= acquirePool(Infinity, threads);
      yield async () => pool?.run("printPart", part) ?? printPart(part);
    }
  }
  try {
    yield* inOrder(tasks(), threads === 1 ? 1 : PARTS_AT_ONCE);
  } finally {
    pool?.release();
  }
}
