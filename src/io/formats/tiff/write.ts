// An ImageJ stack: the pages in one piece, as ImageJ needs them, then their directories.
import { acquirePool } from "#codec-pool";
import { asBytes, bytesOf, type DType, dtypeOf } from "../../../core/dtype.js";
import { showShape, toTriple } from "../../../core/grid.js";
import { byteViews, joinParts, utf8 } from "../../binary/bytes.js";
import { inOrder, sendable } from "../../pool/pool.js";
import { unsupported } from "../../faults.js";
import { stepsOf } from "../../grid/geometry.js";
import { BLOCK_BYTES } from "../../binary/source.js";
import { setValues } from "../../binary/struct.js";
import type { OutgoingGrid } from "../../types.js";
import { northUp } from "./north-up.js";
import { type Tag, TAGS } from "./pages.js";

const FIELD_TYPES = {
  text: [2, "uint8"],
  short: [3, "uint16"],
  long: [4, "uint32"],
  rational: [5, "uint32"],
  double: [12, "float64"],
  long8: [16, "uint64"],
} as const;

type Entry = [tag: Tag, type: keyof typeof FIELD_TYPES, values: readonly number[]];

const LARGEST_LONG = 0xffffffff;

/** The best fraction whose two parts fit 32 bits, by continued fractions. */
function toRational(value: number): number[] {
  let [earlier, best] = [
    [0, 1],
    [1, 0],
  ];
  for (let rest = value; best[0] / best[1] !== value; rest = 1 / (rest % 1)) {
    const next = best.map((part, i) => Math.floor(rest) * part + earlier[i]);
    if (!(Math.max(...next) <= LARGEST_LONG)) break;
    [earlier, best] = [best, next];
  }
  if (!(Math.abs(best[0] / best[1] / value - 1) < 1e-7)) {
    throw unsupported(`TIFF cannot hold a spacing of ${1 / value}: use another unit, or .nrrd`);
  }
  return best;
}

function textEntry(tag: Tag, text: string): Entry {
  return [tag, "text", [...utf8(`${text}\0`)]];
}

function describeForImageJ(grid: OutgoingGrid): string {
  const { shape, spacing, meta } = grid;
  const [depth] = toTriple(shape, 1);
  const unit = meta.unit === "µm" ? "micron" : meta.unit?.replace("Å", "\\u00C5");
  const origin = meta.tiff?.origin ?? [];
  const lines = [
    "ImageJ=1.11a",
    `images=${depth}`,
    depth > 1 && `slices=${depth}`,
    spacing && `unit=${unit?.replace(/[^ -~]/g, "") ?? "pixel"}`,
    spacing?.length === 3 && `spacing=${spacing[0]}`,
    ...origin.map((at, axis) => `${"xyz"[axis]}origin=${at}`),
    meta.scale !== undefined && `cf=0\nc0=${meta.intercept ?? 0}\nc1=${meta.scale}`,
  ];
  return `${lines.filter(Boolean).join("\n")}\n`;
}

function firstPageEntries(grid: OutgoingGrid): Entry[] {
  const { noData } = grid.meta;
  const geoTags = Object.entries(grid.meta.tiff?.geoTags ?? {}) as [Tag, number[] | string][];
  return [
    textEntry("description", describeForImageJ(grid)),
    ...(noData === undefined ? [] : [textEntry("noData", String(noData).toLowerCase())]),
    ...geoTags.map(([tag, values]): Entry => {
      if (typeof values === "string") return textEntry(tag, values);
      return [tag, tag === "geoKeys" ? "short" : "double", values];
    }),
  ];
}

/** A directory that will lie at `start`, followed by its longer values and then the next one. */
function writeDirectory(entries: Entry[], start: number, word: DType, isLast: boolean): Uint8Array {
  const wordBytes = bytesOf(word);
  const countType = wordBytes === 8 ? word : "uint16";
  const sizeOf = ([, type, values]: Entry): number => values.length * bytesOf(FIELD_TYPES[type][1]);
  const spill = (entry: Entry): number =>
    sizeOf(entry) > wordBytes ? sizeOf(entry) + (sizeOf(entry) % 2) : 0;
  const tableEnd = bytesOf(countType) + entries.length * (4 + 2 * wordBytes);
  let free = tableEnd + wordBytes;
  const bytes = new Uint8Array(entries.reduce((size, entry) => size + spill(entry), free));
  setValues(bytes, 0, countType, [entries.length]);
  entries.sort(([a], [b]) => TAGS[a] - TAGS[b]);
  entries.forEach((entry, i) => {
    const [tag, type, values] = entry;
    const [code, dtype] = FIELD_TYPES[type];
    const at = bytesOf(countType) + i * (4 + 2 * wordBytes);
    setValues(bytes, at, "uint16", [TAGS[tag], code]);
    setValues(bytes, at + 4, word, [values.length / (type === "rational" ? 2 : 1)]);
    if (spill(entry)) setValues(bytes, at + 4 + wordBytes, word, [start + free]);
    setValues(bytes, spill(entry) ? free : at + 4 + wordBytes, dtype, values);
    free += spill(entry);
  });
  setValues(bytes, tableEnd, word, [isLast ? 0 : start + bytes.length]);
  return bytes;
}

/** More than any directory after the first takes, and then for each of its strips. */
const [DIRECTORY_BYTES, STRIP_ENTRY_BYTES] = [256, 8];

async function deflateStrips(grid: OutgoingGrid, stripRows: number): Promise<Uint8Array[]> {
  const [depth, height, width] = toTriple(grid.shape, 1);
  const pool = acquirePool(grid.data.byteLength, grid.threads);
  const tasks = [];
  for (let z = 0; z < depth; z++) {
    for (let y = 0; y < height; y += stripRows) {
      const [first, end] = [y, Math.min(y + stripRows, height)].map(
        (row) => (z * height + row) * width,
      );
      tasks.push(() => pool.run("deflate", sendable(asBytes(grid.data.subarray(first, end)))));
    }
  }
  const strips: Uint8Array[] = [];
  try {
    for await (const strip of inOrder(tasks, 2 * pool.concurrency)) {
      const done = strips.push(strip);
      grid.onProgress?.(done / tasks.length);
    }
  } finally {
    pool.release();
  }
  return strips;
}

export async function writeGrid(given: OutgoingGrid): Promise<Uint8Array[]> {
  const grid = northUp(given);
  const { data, shape } = grid;
  if (data.length === 0) throw unsupported(`TIFF cannot hold a ${showShape(shape)} grid: use .npy`);
  const [depth, height, width] = toTriple(shape, 1);
  const isPacked = grid.compression === "deflate";
  const rowBytes = width * data.BYTES_PER_ELEMENT;
  const stripRows = isPacked ? Math.min(height, Math.ceil(BLOCK_BYTES / rowBytes)) : height;
  const parts = isPacked ? await deflateStrips(grid, stripRows) : [...byteViews(data)];
  const sizes = isPacked
    ? parts.map(({ length }) => length)
    : Array<number>(depth).fill(height * rowBytes);
  const header = new Uint8Array(16);
  let end = header.length;
  const offsets = sizes.map((size) => (end += size) - size);
  const ofPage = (list: number[], z: number): number[] =>
    list.slice((z * list.length) / depth, ((z + 1) * list.length) / depth);
  const isBig =
    end + (depth + 1024) * DIRECTORY_BYTES + sizes.length * STRIP_ENTRY_BYTES > LARGEST_LONG;
  const [word, offsetType] = isBig ? (["uint64", "long8"] as const) : (["uint32", "long"] as const);
  const [x, y] = stepsOf(grid)
    .slice(0, 2)
    .map((step) => toRational(1 / step));
  const entriesOf = (z: number): Entry[] => [
    ["width", "long", [width]],
    ["height", "long", [height]],
    ["bits", "short", [8 * data.BYTES_PER_ELEMENT]],
    ["compression", "short", [isPacked ? 8 : 1]],
    ["photometric", "short", [1]],
    ["stripOffsets", offsetType, ofPage(offsets, z)],
    ["samples", "short", [1]],
    ["rowsPerStrip", "long", [stripRows]],
    ["stripByteCounts", offsetType, ofPage(sizes, z)],
    ["xResolution", "rational", x],
    ["yResolution", "rational", y],
    ["resolutionUnit", "short", [1]],
    ["sampleFormat", "short", [1 + "uif".indexOf(dtypeOf(data)[0])]],
    ...(z === 0 ? firstPageEntries(grid) : []),
  ];

  let next = end + (end % 2);
  setValues(header, 0, "uint16", isBig ? [0x4949, 43, 8] : [0x4949, 42]);
  setValues(header, bytesOf(word), word, [next]);
  const directories = Array.from({ length: depth }, (_, z) => {
    const directory = writeDirectory(entriesOf(z), next, word, z === depth - 1);
    next += directory.length;
    return directory;
  });
  return [header, ...parts, new Uint8Array(end % 2), await joinParts(directories)];
}
