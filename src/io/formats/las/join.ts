// Joins LAS or LAZ files of one layout without decoding them. In LAZ, each but the last must have whole chunks.
import { invalid } from "../../../core/errors.js";
import { type ByteSource, readRange } from "../../binary/source.js";
import { COMPRESSED, HEADER, type Header, readHeader, writeHeader } from "./header.js";
import { runLaz } from "./laz-job.js";
import { PLACE_BYTES, readChunkTable } from "./laz-read.js";
import { aroundChunks } from "./laz-write.js";

/** Opens a file for the time of `use`. */
export type Opener = <Result>(use: (source: ByteSource) => Promise<Result>) => Promise<Result>;

const BYTES_AT_ONCE = 2 ** 24;

const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

/** Bounds and times hold a greatest and a least value in turn. */
function widest(lists: readonly (readonly number[])[]): number[] {
  return lists.reduce<number[]>(
    (all, own) => all.map((end, at) => (at % 2 ? Math.min : Math.max)(end, own[at])),
    [...lists[0]],
  );
}

function joinHeaders(headers: readonly Header[], pointBytes: number): Uint8Array {
  const [first] = headers;
  const fields = Object.entries(first).filter(([name]) => name in HEADER);
  const totals = (name: "returns" | "legacyReturns"): number[] =>
    first[name].map((_, at) => sum(headers.map((header) => header[name][at])));
  const count = sum(headers.map((header) => header.count));
  const hasLegacy = first.legacyCount > 0 && count < 2 ** 32;
  return writeHeader({
    ...(Object.fromEntries(fields) as Header),
    pointFormat: first.pointFormat + (first.isCompressed ? COMPRESSED : 0),
    count,
    returns: totals("returns"),
    legacyCount: hasLegacy ? count : 0,
    legacyReturns: hasLegacy ? totals("legacyReturns") : [],
    bounds: widest(headers.map(({ bounds }) => bounds)),
    times: widest(headers.map(({ times }) => times)),
    extendedOffset: first.extendedCount > 0 ? first.pointsOffset + pointBytes : 0,
  });
}

export async function* joinFiles(files: readonly Opener[]): AsyncGenerator<Uint8Array> {
  const [headers, sizes]: [Header[], number[][]] = [[], []];
  for (const open of files) {
    await open(async (source) => {
      const header = headers[headers.push(await readHeader(source)) - 1];
      const chunks = header.isCompressed
        ? await readChunkTable(source, header)
        : [{ bytes: header.count * header.stride }];
      sizes.push(chunks.map(({ bytes }) => bytes));
    });
  }
  const [first, all] = [headers[0], sizes.flat()];
  const { headerSize, pointsOffset, isCompressed, extendedOffset } = first;
  const layoutOf = ({ stride, records }: Header): string =>
    String([stride, ...records.map(({ body }) => body)]);
  if (headers.some((header) => layoutOf(header) !== layoutOf(first)))
    throw invalid(
      "the tiles store their extra attributes in different ways: convert each to one layout first",
    );
  const [before, ...after] = isCompressed
    ? await runLaz(first, { isWriting: true, threads: 1 }, async (job) =>
        aroundChunks(job, all, pointsOffset),
      )
    : [new Uint8Array()];
  yield joinHeaders(headers, sum([before, ...after].map(({ length }) => length)) + sum(all));
  yield await files[0]((source) => readRange(source, headerSize, pointsOffset - headerSize));
  yield before;
  for (const [at, open] of files.entries()) {
    const [start, bytes] = [pointsOffset + (isCompressed ? PLACE_BYTES : 0), sum(sizes[at])];
    for (let done = 0; done < bytes; done += BYTES_AT_ONCE)
      yield await open((source) =>
        readRange(source, start + done, Math.min(BYTES_AT_ONCE, bytes - done)),
      );
  }
  yield* after;
  if (first.extendedCount > 0)
    yield await files[0]((source) =>
      readRange(source, extendedOffset, source.size - extendedOffset),
    );
}
