// Gives back an array's memory without waiting for a collection, so that the next array gets the same
// pages while they are still in the processor's caches.
import { MessageChannel, type MessagePort } from "node:worker_threads";

/** A smaller array is not worth the call. */
const LEAST_BYTES = 2 ** 16;

let closedPort: MessagePort | undefined;

/** The arrays are empty afterwards. Shared arrays, and views of a part of a buffer, are left alone. */
export function discard(arrays: readonly ArrayBufferView[]): void {
  const buffers = arrays.flatMap(({ buffer, byteLength }) =>
    buffer instanceof ArrayBuffer && byteLength >= LEAST_BYTES && byteLength === buffer.byteLength
      ? [buffer]
      : [],
  );
  if (buffers.length === 0) return;
  // A message to a closed port still takes its buffers, and is then dropped.
  if (!closedPort) (closedPort = new MessageChannel().port1).close();
  closedPort.postMessage(null, [...new Set(buffers)]);
}
