/** More would not make the collector run any sooner. */
const MOST_BYTES = 2 ** 27;

/**
 * V8 does not count shared memory towards a collection, so a loop could fill the machine with
 * results that nobody holds. A plain buffer that lives as long is counted in its place. Its pages are
 * never touched, and so take no memory.
 */
export function gcWeightFor({ byteLength }: ArrayBufferLike): ArrayBuffer {
  return new ArrayBuffer(Math.min(byteLength, MOST_BYTES));
}
