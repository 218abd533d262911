// Moves rows from tree order to their queries' places in a result. Nearly every row is a cache
// miss. Reading the ends of a batch of rows first lets those misses overlap, whereas writes would
// wait for each in turn.

/** The number of rows whose cache lines and pages stay cached between the read and the write. */
const BATCH = 128;
/** Rows longer than this are copied faster by a call than by a loop. */
const LONG_ROW = 96;

/** The values that are read are stored here, so that the compiler cannot remove the reads. */
const sink = new Int32Array(1);

/** Floats are copied as their bits, so that V8 sees only one array type in these loops. */
export function bitsOf({ buffer, byteOffset, length }: Float32Array): Int32Array {
  return new Int32Array(buffer, byteOffset, length);
}

function fetchRows(target: Int32Array, spans: Uint32Array, first: number, end: number): void {
  let read = 0;
  for (let at = first; at < end; at += 2) {
    if (spans[at] < spans[at + 1]) read ^= target[spans[at]] ^ target[spans[at + 1] - 1];
  }
  sink[0] = read;
}

/** The rows follow each other in `rows`. `spans` has the start and the end of each in `target`. */
export function scatter(target: Int32Array, rows: Int32Array, spans: Uint32Array): void {
  for (let at = 0, from = 0; at < spans.length; at += 2) {
    if (at % (2 * BATCH) === 0)
      fetchRows(target, spans, at, Math.min(at + 2 * BATCH, spans.length));
    let to = spans[at];
    const end = spans[at + 1];
    if (end - to > LONG_ROW) {
      target.set(rows.subarray(from, (from += end - to)), to);
      continue;
    }
    for (; to + 4 <= end; to += 4, from += 4) {
      target[to] = rows[from];
      target[to + 1] = rows[from + 1];
      target[to + 2] = rows[from + 2];
      target[to + 3] = rows[from + 3];
    }
    while (to < end) target[to++] = rows[from++];
  }
}
