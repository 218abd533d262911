// The pages of a TIFF file, from geotiff's reading of its directories.
import { GeoTIFF, type ImageFileDirectory } from "geotiff";
import { ARRAY_TYPES, bytesOf, type DType } from "../../../core/dtype.js";
import { tooLarge } from "../../../core/errors.js";
import { textOf, viewOf } from "../../binary/bytes.js";
import { checkCount, corrupt, unsupported } from "../../faults.js";
import { parseNumber } from "../../binary/lines.js";
import { checkRange, readRange, readUpTo, type ByteSource } from "../../binary/source.js";
import { getValue } from "../../binary/struct.js";

export const TAGS = {
  subfileType: 254,
  width: 256,
  height: 257,
  bits: 258,
  compression: 259,
  photometric: 262,
  fillOrder: 266,
  description: 270,
  stripOffsets: 273,
  orientation: 274,
  samples: 277,
  rowsPerStrip: 278,
  stripByteCounts: 279,
  xResolution: 282,
  yResolution: 283,
  planar: 284,
  faxOptions: 292,
  resolutionUnit: 296,
  predictor: 317,
  colourMap: 320,
  tileWidth: 322,
  tileHeight: 323,
  tileOffsets: 324,
  tileByteCounts: 325,
  extraSamples: 338,
  sampleFormat: 339,
  jpegTables: 347,
  lumaWeights: 529,
  subsampling: 530,
  blackAndWhite: 532,
  pixelScale: 33550,
  tiepoints: 33922,
  zeissSem: 34118,
  transformation: 34264,
  zeissInfo: 34412,
  feiSfeg: 34680,
  feiHelios: 34682,
  geoKeys: 34735,
  geoDoubles: 34736,
  geoText: 34737,
  gdalMetadata: 42112,
  noData: 42113,
} as const;

export type Tag = keyof typeof TAGS;

export const PHOTOMETRIC = { whiteIsZero: 0, grey: 1, rgb: 2, palette: 3, yCbCr: 6 };

export const MAX_PAGES = 1_000_000;

/** Pages may share a tag's value, of which each then gets a copy. */
const SPARE_TAG_BYTES = 2 ** 26;
/** What geotiff reads of a directory before it knows its length. */
const DIRECTORY_BYTES = 4096;

export interface Page {
  directory: ImageFileDirectory;
  /** Its place among all directories of the file. */
  index: number;
  /** Where its directory begins. */
  offset: number;
  littleEndian: boolean;
  width: number;
  height: number;
  samples: number;
  bits: number;
  /** float16 has the type of its bits, and `isHalf`. */
  dtype: DType;
  isHalf: boolean;
  /** Each sample has strips or tiles of its own. */
  planar: boolean;
}

export function listAt({ directory }: Pick<Page, "directory">, tag: Tag): number[] {
  const value = directory.getValue(TAGS[tag] as never) as unknown;
  if (typeof value === "number") return [value];
  return typeof value === "object" ? Array.from(value as ArrayLike<number>, Number) : [];
}

export function numberAt(page: Pick<Page, "directory">, tag: Tag, fallback?: number): number {
  return checkCount(tag, listAt(page, tag)[0] ?? fallback);
}

export function textAt({ directory }: Page, tag: Tag): string {
  return [directory.getValue(TAGS[tag] as never) ?? ""]
    .flat()
    .join("")
    .replace(/(?<!\0)\0+$/, "");
}

/** GDAL's mark for cells without data. */
export function noDataOf(page: Page): number | undefined {
  return parseNumber(textAt(page, "noData").trim());
}

function describePage(found: Pick<Page, "directory" | "index" | "offset" | "littleEndian">): Page {
  const bits = numberAt(found, "bits", 1);
  const format = numberAt(found, "sampleFormat", 1);
  const isHalf = format === 3 && bits === 16;
  const family = isHalf ? "uint" : [undefined, "uint", "int", "float", "uint"][format];
  const widened = family === "uint" && bits < 16 ? Math.ceil(bits / 8) * 8 : bits;
  const dtype = `${family}${widened}` as DType;
  if (!(dtype in ARRAY_TYPES) || listAt(found, "bits").some((other) => other !== bits)) {
    throw unsupported(
      `samples of ${listAt(found, "bits").slice(0, 4).join(", ")} bits in format ${format} ` +
        "are not read: save them as 8, 16, 32 or 64 bits",
    );
  }
  const [width, height] = [numberAt(found, "width"), numberAt(found, "height")];
  const samples = numberAt(found, "samples", 1);
  if (width * height * samples === 0) throw corrupt("a page has no pixels");
  const planar = numberAt(found, "planar", 1) === 2 && samples > 1;
  return { ...found, width, height, samples, bits, dtype, isHalf, planar };
}

/** Directories often follow each other, and a read of its own takes longer than one's parsing. */
const READ_AHEAD_BYTES = 2 ** 15;

/** As `readUpTo`, from the bytes that came with the last range where they reach. */
function readingAhead(
  source: ByteSource,
): (offset: number, length: number) => Promise<ArrayBuffer> {
  let held = { start: 0, bytes: new Uint8Array(0) };
  return async (offset, length) => {
    if (length > READ_AHEAD_BYTES) return (await readUpTo(source, offset, length)).buffer;
    const end = Math.min(offset + length, source.size);
    if (offset < held.start || end > held.start + held.bytes.length) {
      // Most files have one directory, which follows the header.
      const ahead =
        held.bytes.length > 0 ? READ_AHEAD_BYTES : Math.max(length, 2 * DIRECTORY_BYTES);
      held = { start: offset, bytes: await readUpTo(source, offset, ahead) };
    }
    return held.bytes.slice(offset - held.start, end - held.start).buffer;
  };
}

/** The pages in order, without thumbnails, masks and the smaller levels of a pyramid. */
export async function readPages(source: ByteSource): Promise<Page[]> {
  let room = 8 * source.size + SPARE_TAG_BYTES;
  const read = readingAhead(source);
  const fetch = (ranges: { offset: number; length: number }[]): Promise<ArrayBuffer[]> =>
    Promise.all(
      ranges.map(async ({ offset, length }) => {
        checkRange(source, offset, 2);
        room -= Math.max(Math.min(length, source.size - offset) - DIRECTORY_BYTES, 0);
        if (room < 0) throw corrupt("its tags take many times the size of the file");
        return read(offset, length);
      }),
    );
  const tiff = await GeoTIFF.fromSource({ fetch } as never);
  // geotiff's `getImage` loads large arrays lazily, and gets them wrong in big-endian files. It also
  // cannot tell that pages form a loop. So this drives its undocumented parser directly, and
  // package.json pins geotiff's exact version.
  tiff.parser.eager = true;
  const seen = new Set<number>();
  const pages: Page[] = [];
  for (let offset = tiff.firstIFDOffset; offset !== 0;) {
    if (seen.has(offset)) throw corrupt("its pages form a loop");
    if (seen.size === MAX_PAGES) throw tooLarge(`it has over ${MAX_PAGES} pages: split the file`);
    const directory = await tiff.parser.parseFileDirectoryAt(offset);
    const found = { directory, index: seen.size, offset, littleEndian: tiff.littleEndian };
    const isExtra = (numberAt(found, "subfileType", 0) & 0b101) !== 0;
    if (!isExtra || pages.length === 0) pages.push(describePage(found));
    seen.add(offset);
    offset = directory.nextIFDByteOffset;
  }
  if (pages.length === 0) throw corrupt("it has no pages");
  return pages;
}

/** Micro-Manager gives a page two descriptions, OME's and ImageJ's, of which geotiff keeps one. */
export async function readDescriptions(source: ByteSource, page: Page): Promise<string[]> {
  const { offset, littleEndian } = page;
  const isBig = (await readRange(source, 2, 2)).includes(43);
  const [countType, word] = isBig
    ? (["uint64", "uint64"] as const)
    : (["uint16", "uint32"] as const);
  const [countBytes, wordBytes] = [bytesOf(countType), bytesOf(word)];
  const count = getValue(
    viewOf(await readRange(source, offset, countBytes)),
    0,
    countType,
    littleEndian,
  );
  const entryBytes = 4 + 2 * wordBytes;
  const table = viewOf(await readRange(source, offset + countBytes, count * entryBytes));
  const texts: string[] = [];
  for (let at = 0; at < table.byteLength && texts.length < 2; at += entryBytes) {
    const [length, start] = [4, 4 + wordBytes].map((field) =>
      getValue(table, at + field, word, littleEndian),
    );
    if (table.getUint16(at, littleEndian) !== TAGS.description || length <= wordBytes) continue;
    texts.push(textOf(await readUpTo(source, start, length)).replaceAll("\0", ""));
  }
  return texts;
}
