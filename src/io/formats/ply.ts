// The vertices of a PLY file, and its faces if they are asked for. Other elements are stepped over.
import { bytesOf, type DType, dtypeOf, isBigInt, type TypedArray } from "../../core/dtype.js";
import { invalid, show } from "../../core/errors.js";
import { utf8, viewOf } from "../binary/bytes.js";
import { withByteColours } from "../cloud/colours.js";
import {
  checkPointCount,
  cloudHeader,
  type CloudData,
  cloudFromColumns,
  type Column,
  readCloudRecords,
  scalarAttributes,
  withPlainNames,
} from "../cloud/columns.js";
import { crsInLines, crsLines } from "../crs/comments.js";
import { checkCount, corrupt, cutShort, unsupported } from "../faults.js";
import { readHeaderLines } from "../binary/lines.js";
import { readWordRows } from "../binary/words.js";
import { originLines, withOriginAdded } from "../cloud/local-origin.js";
import { layOut, packFields, writeRecords } from "../cloud/records.js";
import {
  BLOCK_BYTES,
  checkRange,
  readRange,
  readUpTo,
  type ByteSource,
  sourceOf,
} from "../binary/source.js";
import { getValue } from "../binary/struct.js";
import type { CloudFile, OutgoingCloud, ReadCloudOptions } from "../cloud-types.js";
import { type Element, type Property, mayBeTriangles } from "./ply-elements.js";

const TYPE_NAMES: Record<DType, string> = {
  int8: "char",
  uint8: "uchar",
  int16: "short",
  uint16: "ushort",
  int32: "int",
  uint32: "uint",
  int64: "int64",
  uint64: "uint64",
  float32: "float",
  float64: "double",
};

function typeNamed(name: string): DType {
  const types = Object.keys(TYPE_NAMES) as DType[];
  const dtype = types.find((type) => type === name || TYPE_NAMES[type] === name);
  if (!dtype) throw corrupt(`the header has the unknown type ${show(name)}`);
  return dtype;
}

/** Open3D drops a `uint` property. So one that fits is written as `int`, and this comment names it. */
const UNSIGNED_COMMENT = "comment vicinal unsigned";

function fitsInt32(values: TypedArray): boolean {
  if (!(values instanceof Uint32Array)) return false;
  let bits = 0;
  for (let i = 0; i < values.length; i++) bits |= values[i];
  return bits >= 0;
}

function parseElements(lines: string[]): Element[] {
  const elements: Element[] = [];
  const allLines = new Set(lines);
  for (const line of lines) {
    const [keyword, ...words] = line.split(/\s+/);
    const needed =
      keyword === "element" ? 2 : keyword !== "property" ? 0 : words[0] === "list" ? 4 : 2;
    if (words.length < needed) throw corrupt(`the header has the incomplete line ${show(line)}`);
    if (keyword === "element") {
      const count = checkCount(`the count of ${words[0]}`, words[1]);
      elements.push({ name: words[0], count, properties: [] });
    } else if (keyword === "property" && elements.length > 0) {
      const lengthType = words[0] === "list" ? typeNamed(words.splice(0, 2)[1]) : undefined;
      const name = words.slice(1).join(" ");
      const isUnsigned = words[0] === "int" && allLines.has(`${UNSIGNED_COMMENT} ${name}`);
      const dtype = isUnsigned ? "uint32" : typeNamed(words[0]);
      elements.at(-1)!.properties.push({ name, dtype, lengthType, width: 1 });
    } else if (!/^(ply|format|comment.*|obj_info|end_header|)$/.test(keyword)) {
      throw corrupt(`the header has the line ${show(line)}`);
    }
  }
  return elements;
}

function scalarsOf({ properties }: Element): Property[] {
  return properties.filter((property) => !property.lengthType);
}

function hasLists(element: Element): boolean {
  return scalarsOf(element).length < element.properties.length;
}

/**
 * Returns the offset at which a binary element ends. `visit` gets the offset and size of each value
 * outside a list.
 */
async function walkElement(
  source: ByteSource,
  start: number,
  element: Element,
  littleEndian: boolean,
  visit?: (offset: number, size: number) => void,
): Promise<number> {
  const { count, properties } = element;
  const sizes = properties.map(({ dtype, lengthType }) => bytesOf(lengthType ?? dtype));
  const least = count * sizes.reduce((a, b) => a + b, 0);
  checkRange(source, start, least);
  if (!hasLists(element)) return start + least;
  let view = viewOf(new Uint8Array(0));
  let viewStart = start;
  let at = start;
  for (let row = 0; row < count; row++) {
    for (let i = 0; i < properties.length; i++) {
      const { dtype, lengthType } = properties[i];
      if (!lengthType) visit?.(at, sizes[i]);
      else {
        if (at + sizes[i] > viewStart + view.byteLength) {
          checkRange(source, at, sizes[i]);
          view = viewOf(
            await readUpTo(source, (viewStart = at), Math.min(64 * least, BLOCK_BYTES)),
          );
        }
        const length = getValue(view, at - viewStart, lengthType, littleEndian);
        at += checkCount("the length of a list", length) * bytesOf(dtype);
      }
      at += sizes[i];
    }
  }
  if (at > source.size) throw cutShort(at, source.size);
  return at;
}

async function readBinary(
  source: ByteSource,
  offset: number,
  vertex: Element,
  littleEndian: boolean,
  options: ReadCloudOptions,
): Promise<CloudData> {
  const { types, stride } = layOut(scalarsOf(vertex));
  const records = { offset, count: vertex.count, stride, littleEndian };
  if (!hasLists(vertex)) return readCloudRecords(source, records, types, options);

  const file = await readRange(source);
  const packed = new Uint8Array(vertex.count * stride);
  let to = 0;
  await walkElement(source, offset, vertex, littleEndian, (from, size) => {
    for (let i = 0; i < size; i++) packed[to++] = file[from + i];
  });
  return readCloudRecords(sourceOf(packed), { ...records, offset: 0 }, types, options);
}

const rowsOf = (part: Element[]): number => part.reduce((rows, { count }) => rows + count, 0);

async function readAscii(
  source: ByteSource,
  start: number,
  elements: Element[],
  vertex: Element,
  { coordinates: chosen, threads }: ReadCloudOptions,
): Promise<CloudData> {
  const index = elements.indexOf(vertex);
  const fields = scalarsOf(vertex);
  const withoutLists = (words: string[]): string[] => {
    let at = 0;
    return vertex.properties.flatMap(({ lengthType }) => {
      const word = words[at++];
      if (lengthType) at += Number(word);
      return lengthType || word === undefined ? [] : [word];
    });
  };
  const arrays = await readWordRows(source, {
    start,
    before: rowsOf(elements.slice(0, index)),
    after: rowsOf(elements.slice(index + 1)),
    count: vertex.count,
    fields,
    select: hasLists(vertex) ? withoutLists : undefined,
    threads,
  });
  return cloudFromColumns(
    fields.map(({ name }, i): Column => [name, arrays[i]]),
    vertex.count,
    chosen,
  );
}

export async function readCloud(source: ByteSource, options: ReadCloudOptions): Promise<CloudFile> {
  const { coordinates, onHeader } = options;
  const { lines, end, complete } = await readHeaderLines(source, (line) => line === "end_header");
  if (lines[0] !== "ply") throw corrupt("it does not begin as PLY");
  if (!complete) throw corrupt("the file is cut short inside its header");
  const encoding = lines.find((line) => line.startsWith("format"))?.split(/\s+/)[1] ?? "";
  if (!/^(ascii|binary_(little|big)_endian)$/.test(encoding)) {
    throw corrupt(`the header gives the format ${show(encoding)}`);
  }
  const elements = parseElements(lines);
  const vertex = elements.find(({ name }) => name === "vertex");
  if (!vertex) throw invalid("the file has no vertex element: export the points as vertices");
  checkPointCount(vertex.count);
  onHeader?.(cloudHeader(vertex.count, vertex.properties, coordinates));
  const [isText, littleEndian, starts] = [encoding === "ascii", encoding.includes("little"), [end]];
  for (const element of isText ? [] : elements) {
    const start = starts.at(-1)!;
    const fillsTheRest =
      element === elements.at(-1) && mayBeTriangles(element, source.size - start);
    starts.push(
      fillsTheRest ? source.size : await walkElement(source, start, element, littleEndian),
    );
  }
  const cloud = await (isText
    ? readAscii(source, end, elements, vertex, options)
    : readBinary(source, starts[elements.indexOf(vertex)], vertex, littleEndian, options));
  const at = elements.findIndex(({ name }) => name === "face");
  const faces = elements[at]?.count;
  const meta = { format: "ply", ...crsInLines(lines), ...(faces && { faces }) };
  const file = { ...withOriginAdded(cloud, lines), meta };
  if (at < 0 || !options.faces) return file;
  const place = isText
    ? { start: end, before: rowsOf(elements.slice(0, at)) }
    : { start: starts[at], end: starts[at + 1], littleEndian };
  // Programs write an element of no faces for a cloud.
  if (faces === 0) return vertex.count > 0 ? file : { ...file, indices: new Uint32Array() };
  const { readFaces } = await import("./ply-faces.js");
  return {
    ...file,
    indices: await readFaces(source, elements[at], place, file.positions, options.threads),
  };
}

/** PLY has no 64-bit integers. */
function toDoubles(name: string, values: TypedArray): Float64Array {
  return Float64Array.from(values as BigInt64Array, (value) => {
    if (BigInt(Number(value)) === value) return Number(value);
    throw unsupported(`PLY cannot hold ${value} in ${name}: use .pcd, .las or .npy`);
  });
}

export async function* writeCloud(cloud: OutgoingCloud): AsyncGenerator<Uint8Array> {
  const { count, positions, indices } = cloud;
  const columns = withPlainNames(
    scalarAttributes({ count, attributes: withByteColours(cloud) }),
  ).map(([name, values]): Column => [
    name,
    isBigInt(dtypeOf(values)) ? toDoubles(name, values) : values,
  ]);
  const unsigned = columns.filter(([, values]) => fitsInt32(values)).map(([name]) => name);
  const properties = [...[..."xyz"].map((axis): Column => [axis, positions]), ...columns].map(
    ([name, values]) =>
      `property ${unsigned.includes(name) ? "int" : TYPE_NAMES[dtypeOf(values)]} ${name}\n`,
  );
  const arrays = [positions, ...columns.map(([, values]) => values)];
  const { fields, stride } = packFields(arrays, [3, ...columns.map(() => 1)]);
  const opening = [
    "ply",
    "format binary_little_endian 1.0",
    ...originLines(cloud, "comment"),
    ...crsLines(cloud.meta, "comment"),
    ...unsigned.map((name) => `${UNSIGNED_COMMENT} ${name}`),
  ];
  const faces = (indices?.length ?? 0) / 3;
  if (indices) properties.push(`element face ${faces}\nproperty list uchar int vertex_indices\n`);
  yield utf8(`${opening.join("\n")}\nelement vertex ${count}\n${properties.join("")}end_header\n`);
  yield* writeRecords(fields, stride, count, cloud.threads);
  if (!indices) return;
  const lists = packFields([new Uint8Array(faces).fill(3), indices], [1, 3]);
  yield* writeRecords(lists.fields, lists.stride, faces, cloud.threads);
}
