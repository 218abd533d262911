// The Point Cloud Library's PCD: ascii, binary and binary_compressed.
import { ARRAY_TYPES, bytesOf, type DType, dtypeOf } from "../../core/dtype.js";
import { show } from "../../core/errors.js";
import { readValues } from "../grid/axes.js";
import { utf8, viewOf } from "../binary/bytes.js";
import { unpackLzf } from "../codecs/lzf.js";
import { packColours } from "../cloud/colours.js";
import {
  checkPointCount,
  cloudHeader,
  type CloudData,
  cloudFromColumns,
  type Column,
  readCloudRecords,
  widthOf,
  withPlainNames,
} from "../cloud/columns.js";
import { crsInLines, crsLines } from "../crs/comments.js";
import { checkCount, corrupt, unsupported } from "../faults.js";
import { readHeaderLines } from "../binary/lines.js";
import { readWordRows } from "../binary/words.js";
import { originLines, withOriginAdded } from "../cloud/local-origin.js";
import { type FieldType, layOut, packFields, writeRecords } from "../cloud/records.js";
import { readRange, type ByteSource, sourceOf } from "../binary/source.js";
import type { CloudFile, OutgoingCloud, ReadCloudOptions } from "../cloud-types.js";

type Header = Map<string, string[]>;

const FAMILIES: Record<string, string> = { I: "int", U: "uint", F: "float" };

const PADDING = "_";

function isPadding({ name }: FieldType): boolean {
  return name === PADDING;
}

function fieldsOf(header: Header): Omit<FieldType, "offset">[] {
  const names = header.get("FIELDS") ?? header.get("COLUMNS") ?? [];
  if (names.length === 0) throw corrupt("the header has no FIELDS");
  return names.map((name, i) => {
    const [type, size] = [header.get("TYPE")?.[i], header.get("SIZE")?.[i]];
    const dtype = `${FAMILIES[type ?? ""]}${8 * Number(size)}` as DType;
    if (!type || !size)
      throw corrupt(`the header gives no ${type ? "SIZE" : "TYPE"} for ${show(name)}`);
    if (!(dtype in ARRAY_TYPES)) {
      throw corrupt(`the header gives ${show(name)} the type ${type} and the size ${size}`);
    }
    const width = checkCount(`the count of ${name}`, header.get("COUNT")?.[i] ?? 1);
    if (width === 0 || width > 1 << 20) throw corrupt(`the header gives ${name} ${width} values`);
    return { name, dtype, width };
  });
}

async function readAscii(
  source: ByteSource,
  start: number,
  count: number,
  types: FieldType[],
  { coordinates: chosen, threads }: ReadCloudOptions,
): Promise<CloudData> {
  const fields = types.filter((type) => !isPadding(type));
  const isKept = types.flatMap((type) => Array<boolean>(type.width).fill(!isPadding(type)));
  // PCL leaves padding out of text, and other writers keep it.
  const select = (words: string[]): string[] =>
    words.length === isKept.length ? words.filter((_, i) => isKept[i]) : words;
  const rows = { start, before: 0, after: 0, count, fields, threads };
  const arrays = await readWordRows(source, types.some(isPadding) ? { ...rows, select } : rows);
  return cloudFromColumns(
    fields.map(({ name }, i): Column => [name, arrays[i]]),
    count,
    chosen,
  );
}

/** Compressed files hold one field after another, and PCL leaves the padding out. */
async function readCompressed(
  source: ByteSource,
  start: number,
  count: number,
  all: FieldType[],
  chosen?: readonly string[],
): Promise<CloudData> {
  const sizes = viewOf(await readRange(source, start, 8));
  const [packed, size] = [sizes.getUint32(0, true), sizes.getUint32(4, true)];
  const layouts = [layOut(all.filter((type) => !isPadding(type))), layOut(all)];
  const layout = layouts.find(({ stride }) => stride * count === size);
  if (!layout) throw corrupt(`the compressed data holds ${size} bytes, not ${count} points`);
  const contents = sourceOf(unpackLzf(await readRange(source, start + 8, packed), size));
  const columns: Column[] = [];
  for (const { name, dtype, width, offset } of layout.types.filter((type) => !isPadding(type))) {
    columns.push([name, await readValues(contents, offset * count, dtype, width * count, true)]);
  }
  return cloudFromColumns(columns, count, chosen);
}

const PACKED_COLOURS = ["rgb", "rgba"];

/**
 * This comment line says that `rgb` only repeats red, green and blue, for programs that read no
 * other colour field.
 */
const REPEATED_COLOURS = "# rgb repeats red green blue";

/** Older files store the bytes of a packed colour in a float, where they may form a NaN. */
function coloursAsIntegers({ attributes }: CloudData, count: number): void {
  for (const name of PACKED_COLOURS) {
    const colours = attributes[name];
    if (colours instanceof Float32Array && colours.length === count) {
      attributes[name] = new Uint32Array(colours.buffer);
    }
  }
}

export async function readCloud(source: ByteSource, options: ReadCloudOptions): Promise<CloudFile> {
  const { coordinates, onHeader } = options;
  const { lines, end, complete } = await readHeaderLines(source, (line) => /^DATA\s/.test(line));
  if (!complete) throw corrupt("the header has no DATA line, so the file is cut short or no PCD");
  const header: Header = new Map(
    lines.map((line) => line.split(/\s+/)).map(([key, ...words]) => [key, words]),
  );
  const sizeOf = (key: string, fallback?: number): number =>
    checkCount(key, header.get(key)?.[0] ?? fallback);
  const height = sizeOf("HEIGHT", 1);
  const count = checkPointCount(header.has("POINTS") ? sizeOf("POINTS") : sizeOf("WIDTH") * height);
  const { types, stride } = layOut(fieldsOf(header));
  const encoding = header.get("DATA")![0];
  onHeader?.(cloudHeader(count, types, coordinates));

  let cloud: CloudData;
  if (encoding === "ascii") cloud = await readAscii(source, end, count, types, options);
  else if (encoding === "binary_compressed")
    cloud = await readCompressed(source, end, count, types, coordinates);
  else if (encoding === "binary") {
    const named = types.filter((type) => !isPadding(type));
    cloud = await readCloudRecords(
      source,
      { offset: end, count, stride, littleEndian: true },
      named,
      options,
    );
  } else throw corrupt(`the header gives DATA as ${show(encoding)}`);
  coloursAsIntegers(cloud, count);
  if (lines.includes(REPEATED_COLOURS)) delete cloud.attributes.rgb;

  const viewpoint = header.get("VIEWPOINT")?.map(Number);
  const meta = {
    format: "pcd",
    ...crsInLines(lines),
    ...(height > 1 && count % height === 0 && { organised: [height, count / height] }),
    ...(viewpoint?.length === 7 && viewpoint.every(Number.isFinite) && { viewpoint }),
  };
  return { ...withOriginAdded(cloud, lines), meta };
}

/**
 * Every reader takes a single float with one of these names for a packed colour, whose top byte is
 * 0 or 255. So other data must not be written under them.
 */
function refuseFalseColours({ attributes, count }: OutgoingCloud): void {
  for (const name of PACKED_COLOURS) {
    const values = attributes[name];
    if (!(values instanceof Float32Array) || values.length !== count) continue;
    const words = new Uint32Array(values.buffer, values.byteOffset, count);
    const at = words.findIndex((word) => word >>> 24 !== 0 && word >>> 24 !== 0xff);
    if (at < 0) continue;
    throw unsupported(
      `PCD takes ${name} for a packed colour, so its value ${values[at]} would be lost: ` +
        "rename the attribute, or use .ply",
    );
  }
}

export async function* writeCloud(cloud: OutgoingCloud): AsyncGenerator<Uint8Array> {
  const { count, positions, meta } = cloud;
  refuseFalseColours(cloud);
  const rgb = PACKED_COLOURS.some((name) => name in cloud.attributes)
    ? undefined
    : packColours(cloud);
  const columns = withPlainNames(Object.entries({ ...cloud.attributes, ...(rgb && { rgb }) }), [
    PADDING,
  ]);
  const arrays = columns.map(([, values]) => values);
  const widths = arrays.map((values) => widthOf(values, count));
  const types = [positions, positions, positions, ...arrays].map((values) => dtypeOf(values));
  const [rows = 1, perRow = 0] = meta.organised ?? [];
  const height = rows * perRow === count ? rows : 1;
  const lines = [
    "# .PCD v0.7 - Point Cloud Data file format",
    ...originLines(cloud, "#"),
    ...crsLines(meta, "#"),
    ...(rgb ? [REPEATED_COLOURS] : []),
    "VERSION 0.7",
    `FIELDS ${["x y z", ...columns.map(([name]) => name)].join(" ")}`,
    `SIZE ${types.map(bytesOf).join(" ")}`,
    `TYPE ${types.map((dtype) => dtype[0].toUpperCase()).join(" ")}`,
    `COUNT ${[1, 1, 1, ...widths].join(" ")}`,
    `WIDTH ${count / height}`,
    `HEIGHT ${height}`,
    `VIEWPOINT ${(meta.viewpoint ?? [0, 0, 0, 1, 0, 0, 0]).join(" ")}`,
    `POINTS ${count}`,
    "DATA binary",
  ];
  const { fields, stride } = packFields([positions, ...arrays], [3, ...widths]);
  yield utf8(`${lines.join("\n")}\n`);
  yield* writeRecords(fields, stride, count, cloud.threads);
}
