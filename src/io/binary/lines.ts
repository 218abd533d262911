// Text files as lines, and words as numbers.
import { acquirePool } from "#codec-pool";
import { allocate } from "../../core/dtype.js";
import { allocateShared } from "../../core/shared.js";
import { corrupt } from "../faults.js";
import { inOrder } from "../pool/pool.js";
import { textOf } from "./bytes.js";
import type { RowForm, ScannedRows } from "./plain-rows.js";
import { BLOCK_BYTES, readUpTo, type ByteSource } from "./source.js";

const LINE_FEED = 10;

/** Decodes the blocks of one file in turn. */
export interface BlockDecoder {
  decode(block: Uint8Array, options: { stream: true }): string | Promise<string>;
}

/** Has threads turn a block into numbers, if all its lines have one of the `forms`. */
export interface Shortcut {
  readonly forms: readonly RowForm[];
  readonly threads: number | undefined;
  /** Gets such a block when its turn has come. If it returns false, the block's lines are yielded. */
  take(rows: ScannedRows): boolean;
}

interface TextBlock {
  readonly bytes: Uint8Array;
  readonly rows?: ScannedRows;
}

/** Blocks that end with a line, if they have a line feed. Each is valid until the next is asked for. */
async function* textBlocks(
  source: ByteSource,
  start: number,
  shortcut?: Shortcut,
): AsyncGenerator<TextBlock> {
  const size = source.size - start;
  const pool = acquirePool(size, shortcut ? shortcut.threads : 1);
  const create = pool.decode ? allocateShared : allocate;
  const spare: Uint8Array[] = [];
  let tail: Uint8Array = new Uint8Array();
  const read = async (offset: number): Promise<Uint8Array> => {
    const buffer = spare.pop() ?? create("uint8", Math.min(size, 2 * BLOCK_BYTES));
    const length = tail.length + Math.min(BLOCK_BYTES, size - offset);
    buffer.set(tail);
    await source.fill(buffer.subarray(tail.length, length), start + offset);
    const isLast = offset + BLOCK_BYTES >= size;
    const end = (!isLast && buffer.lastIndexOf(LINE_FEED, length - 1) + 1) || length;
    tail = buffer.slice(end, length);
    return buffer.subarray(0, end);
  };
  let reading = Promise.resolve(tail);
  const tasks = Array.from({ length: Math.ceil(size / BLOCK_BYTES) }, (_, at) => async () => {
    const bytes = await (reading = reading.then(() => read(at * BLOCK_BYTES)));
    const rows = shortcut && (await pool.run("scanRows", { bytes, forms: shortcut.forms }));
    return { bytes, rows };
  });
  try {
    for await (const block of inOrder(tasks, shortcut ? pool.concurrency : 1)) {
      yield block;
      spare.push(new Uint8Array(block.bytes.buffer));
    }
  } finally {
    pool.release();
  }
}

/** The lines from `start` on, a batch at a time, but for those that the shortcut takes. */
export async function* readLines(
  source: ByteSource,
  start = 0,
  shortcut?: Shortcut,
  decoder: BlockDecoder = new TextDecoder(),
): AsyncGenerator<string[]> {
  let rest = "";
  for await (const { bytes, rows } of textBlocks(source, start, shortcut)) {
    if (rows && rest === "" && shortcut!.take(rows)) continue;
    const text = rest + (await decoder.decode(bytes, { stream: true }));
    // Returns at the very end stay, because their line feed may open the next block.
    let end = text.length;
    while (text[end - 1] === "\r") end--;
    const lines = text.slice(0, end).split(/(?<!\r)\r*\n|\r/);
    rest = lines.pop()! + text.slice(end);
    if (rest.length > 16 * BLOCK_BYTES) throw corrupt("a line is longer than 16 MiB");
    yield lines;
  }
  if (rest) yield [rest];
}

/** The trimmed lines of a text header, and the offset of what follows its last line. */
export async function readHeaderLines(
  source: ByteSource,
  isLast: (line: string) => boolean,
): Promise<{ lines: string[]; end: number; complete: boolean }> {
  const head = await readUpTo(source, 0, BLOCK_BYTES);
  const lines: string[] = [];
  let end = 0;
  while (end < head.length) {
    const next = head.indexOf(LINE_FEED, end) + 1 || head.length;
    lines.push(textOf(head.subarray(end, next)).trim());
    end = next;
    if (isLast(lines.at(-1)!)) return { lines, end, complete: true };
  }
  return { lines, end, complete: false };
}

const DECIMAL = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;

/** A number as C, Python or MSVC print it; `undefined` for anything else. */
export function parseNumber(word: string): number | undefined {
  if (DECIMAL.test(word)) return Number(word);
  if (/^[-+]?(nan(\(\w*\))?|1\.#(qnan|ind)\d*)$/i.test(word)) return NaN;
  if (/^[-+]?(inf(inity)?|1\.#inf\d*)$/i.test(word)) return word[0] === "-" ? -Infinity : Infinity;
  return undefined;
}
