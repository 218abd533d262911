// The reading of a page, as tasks that may run side by side.
import { asBytes, bytesOf, isBigInt, type TypedArray } from "../../../core/dtype.js";
import { isShared } from "../../../core/shared.js";
import { swapBytes } from "../../binary/bytes.js";
import type { CodecPool } from "../../pool/pool.js";
import { BLOCK_BYTES, type ByteSource, readRange } from "../../binary/source.js";
import { type Blocks, rowBytesOf } from "./blocks.js";
import { noDataOf, numberAt, type Page } from "./pages.js";
import { type Block, type Coding, PLAIN_CODECS, place, reverseBits, toSamples } from "./samples.js";
import { compressionOf, NONE } from "./unpack.js";

function codingOf(page: Page, { compression, width, samples }: Blocks): Coding {
  const { dtype, bits, littleEndian } = page;
  return {
    ...{ compression, dtype, bits, littleEndian, samples },
    predictor: numberAt(page, "predictor", 1),
    isLowBitFirst: numberAt(page, "fillOrder", 1) === 2,
    blockRow: width * samples,
    pageRow: page.width * samples,
    rowBytes: rowBytesOf(page, width, samples),
  };
}

function* blocksOf(page: Page, blocks: Blocks): Generator<Block> {
  const { width, height, samples } = blocks;
  let index = 0;
  for (let plane = 0; plane < page.samples / samples; plane++) {
    for (let top = 0; top < page.height; top += height) {
      for (let left = 0; left < page.width; left += width, index++) {
        const [offset, byteCount] = [blocks.offsets[index], blocks.byteCounts[index]];
        if (byteCount === 0 && offset === 0) continue;
        const rows = Math.min(height, page.height - top);
        const used = Math.min(width, page.width - left) * samples;
        const start = ((plane * page.height + top) * page.width + left) * samples;
        yield { offset, byteCount, rows, used, start };
      }
    }
  }
}

/** Writers pad a block to a whole word, and GDAL puts two words between tiles. */
const LONGEST_GAP = 16;

/** Strips are often a few kilobytes, so those that follow each other are read as one. */
function* batchesOf(blocks: Iterable<Block>, { rowBytes }: Coding): Generator<Block[]> {
  let [batch, bytes, end] = [Array<Block>(), 0, 0];
  for (const block of blocks) {
    const follows = block.offset >= end && block.offset <= end + LONGEST_GAP;
    if (batch.length > 0 && (!follows || bytes >= BLOCK_BYTES)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(block);
    bytes += block.rows * rowBytes;
    end = block.offset + block.byteCount;
  }
  if (batch.length > 0) yield batch;
}

/** The tasks that fill `target` with a page's samples, in the page's own order. */
export function* pageReads(
  source: ByteSource,
  page: Page,
  blocks: Blocks,
  target: TypedArray,
  pool: CodecPool,
): Generator<() => Promise<void>> {
  const noData = noDataOf(page);
  // GDAL leaves out the blocks that hold no data.
  if (noData !== undefined && blocks.byteCounts.includes(0) && !page.isHalf) {
    target.fill((isBigInt(page.dtype) ? BigInt(noData) : noData) as never);
  }
  const coding = codingOf(page, blocks);
  const { compression, isLowBitFirst, rowBytes } = coding;
  const isAsStored =
    compression === NONE && !blocks.isTiled && page.bits % 8 === 0 && !isLowBitFirst;

  const readAsStored = async ({ offset, start }: Block, end: number): Promise<void> => {
    const strips = asBytes(target.subarray(start, end));
    await source.fill(strips, offset);
    if (!page.littleEndian) swapBytes(strips, bytesOf(page.dtype));
  };
  const readByLibrary = async (block: Block): Promise<void> => {
    const packed = await readRange(source, block.offset, block.byteCount);
    const shape = { width: blocks.width, height: blocks.height, rows: block.rows, rowBytes };
    const { unpack } = compressionOf(page);
    const bytes = await unpack!(isLowBitFirst ? packed.map(reverseBits) : packed, shape, page);
    place(toSamples(bytes, coding, block.rows), coding, block, target);
  };
  const readInPool = async (batch: Block[]): Promise<void> => {
    const [first, last] = [batch[0], batch.at(-1)!];
    const packed = await readRange(
      source,
      first.offset,
      last.offset + last.byteCount - first.offset,
    );
    const shared = isShared(target) ? target : undefined;
    const values = await pool.run("unpackBatch", { coding, blocks: batch, packed, page: shared });
    values.forEach((own, at) => place(own, coding, batch[at], target));
  };

  for (const batch of batchesOf(blocksOf(page, blocks), coding)) {
    const [first, last] = [batch[0], batch.at(-1)!];
    const liesInPlace = ({ offset, start, byteCount, rows }: Block): boolean =>
      byteCount >= rows * rowBytes &&
      offset - first.offset === (start - first.start) * bytesOf(page.dtype);
    if (isAsStored && batch.every(liesInPlace)) {
      yield () => readAsStored(first, last.start + last.rows * last.used);
    } else if (isAsStored && batch.every(({ byteCount, rows }) => byteCount >= rows * rowBytes)) {
      for (const block of batch)
        yield () => readAsStored(block, block.start + block.rows * block.used);
    } else if (PLAIN_CODECS[compression]) yield () => readInPool(batch);
    else for (const block of batch) yield () => readByLibrary(block);
  }
}
