// NumPy's .npy, in either order and byte order, with record arrays as clouds.
import { componentOf } from "../../cpu/rows.js";
import { ARRAY_TYPES, bytesOf, type DType, dtypeOf, type TypedArray } from "../../core/dtype.js";
import { invalid, show } from "../../core/errors.js";
import { showShape } from "../../core/grid.js";
import {
  type Axis,
  type AxisKind,
  axesMeta,
  becomesGray,
  isShapedLikeColour,
  readCells,
  readValues,
  settleAxes,
} from "../grid/axes.js";
import { byteViews, textOf, utf8, viewOf, widenHalves } from "../binary/bytes.js";
import {
  checkPointCount,
  type CloudData,
  cloudFromColumns,
  type Column,
  nameColumns,
  readCloudRecords,
  widthOf,
  withNames,
} from "../cloud/columns.js";
import { checkCount, corrupt, unsupported } from "../faults.js";
import { layOut, packFields, writeRecords } from "../cloud/records.js";
import { readRange, type ByteSource } from "../binary/source.js";
import { noBrightness } from "../grid/gray.js";
import type { CloudFile, OutgoingCloud, ReadCloudOptions } from "../cloud-types.js";
import type { GridFile, OutgoingGrid, Parts, ReadGridOptions } from "../types.js";

interface Header {
  descr: string;
  fortranOrder: boolean;
  shape: number[];
  offset: number;
}

interface Element {
  dtype: DType;
  littleEndian: boolean;
  /** float16, read as its bits. */
  isHalf: boolean;
}

function parseSizes(tuple: string): number[] {
  const sizes = tuple.split(",").filter((size) => size.trim() !== "");
  return sizes.map((size) => checkCount("a size", size.replace("L", "")));
}

async function readHeader(source: ByteSource): Promise<Header> {
  const lead = await readRange(source, 0, 12);
  if (textOf(lead.subarray(1, 6)) !== "NUMPY") throw corrupt("it does not begin as NPY");
  const [start, length] =
    lead[6] === 1 ? [10, viewOf(lead).getUint16(8, true)] : [12, viewOf(lead).getUint32(8, true)];
  const text = textOf(await readRange(source, start, length));
  const descr = /['"]descr['"]: *(?:['"](.*?)['"]|(\[(?:.*\])?))/.exec(text);
  const order = /['"]fortran_order['"]: *(True|False)/.exec(text);
  const shape = /['"]shape['"]: *\(([^()]*)\)/.exec(text);
  if (!descr || !order || !shape) throw corrupt(`the header ${show(text)} is incomplete`);
  return {
    descr: descr[1] ?? descr[2],
    fortranOrder: order[1] === "True",
    shape: parseSizes(shape[1]),
    offset: start + length,
  };
}

function elementOf(descr: string): Element {
  const [, order, kind, bytes] = /^([<>|=]?)([biuf])(\d)$/.exec(descr) ?? [];
  const isHalf = kind === "f" && bytes === "2";
  const family = kind === "i" ? "int" : kind === "f" && !isHalf ? "float" : "uint";
  const dtype = `${family}${8 * Number(bytes)}` as DType;
  if (!(dtype in ARRAY_TYPES)) {
    throw unsupported(`the type ${show(descr)} is not read: save integers, floats or booleans`);
  }
  return { dtype, littleEndian: order !== ">", isHalf };
}

/** Nothing in the file says what its axes are, so this goes by custom and by the options. */
function guessAxes(shape: number[], mayBeColour: boolean, options: ReadGridOptions): string {
  const [first, last] = [shape[0], shape.at(-1)!];
  const channelLast = last <= 4 && (first > 4 || shape.length > 3);
  const { channel, frame } = options;
  if (shape.length === 2) return "yx";
  if (shape.length === 3) {
    if (frame !== undefined) return "tyx";
    if (channel !== undefined) return channelLast ? "yxc" : "cyx";
    return mayBeColour && isShapedLikeColour(shape) ? "yxc" : "zyx";
  }
  if (shape.length === 4) {
    if (channel !== undefined && frame !== undefined) return channelLast ? "tyxc" : "tcyx";
    if (frame !== undefined || (first === 1 && channel === undefined)) return "tzyx";
    if (channel !== undefined || last === 1) return channelLast ? "zyxc" : "czyx";
  }
  throw invalid(
    (name) =>
      `an array of shape (${shape.join(", ")}) is no image or volume` +
      (shape.length < 2
        ? ": save one with 2 or 3 axes"
        : `: name its axes (such as ${name("axes")} tzyx), and give ${name("frame")} or ${name("channel")}`),
  );
}

export async function readGrid(source: ByteSource, options: ReadGridOptions): Promise<GridFile> {
  const { descr, fortranOrder, shape, offset } = await readHeader(source);
  const { dtype, littleEndian, isHalf } = elementOf(descr);
  const letters = options.axes ?? guessAxes(shape, /u[12]|f/.test(descr), options);
  const found = shape.map((size, i): Axis => {
    const colour = !options.axes && letters === "yxc" && i === 2;
    return { kind: letters[i] as AxisKind, size, colour };
  });
  const axes = settleAxes(found, options);
  if (isHalf && axes.some((axis) => becomesGray(axis, options)))
    throw noBrightness("16-bit floats");
  if (fortranOrder) axes.reverse();
  const cells = await readCells(source, { offset, dtype, littleEndian, axes }, options).catch(
    (error) => {
      if (error.code !== "invalid-input" || !found[2]?.colour) throw error;
      throw invalid(
        (name) =>
          `${error.wordedWith(name)}, or name the axes (${name("axes")} zyx) if it is a volume`,
      );
    },
  );
  const data = isHalf ? widenHalves(cells.data as Uint16Array) : cells.data;
  return { data, shape: cells.shape, meta: { format: "npy", ...axesMeta(axes) } };
}

function readRecordArray(
  source: ByteSource,
  { descr, shape, offset }: Header,
  options: ReadCloudOptions,
): Promise<CloudData> {
  const entries = [...descr.matchAll(/\('([^']*)', *'([^']*)'(?:, *\(([^()]*)\))?\)/g)];
  const fields = entries.map(([, name, type, sizes = ""]) => {
    const padding = /^\|V(\d+)$/.exec(type)?.[1];
    const width = Number(padding ?? parseSizes(sizes).reduce((a, b) => a * b, 1));
    return { name, width, ...elementOf(padding ? "u1" : type) };
  });
  const wide = fields.filter(({ dtype }) => bytesOf(dtype) > 1);
  const littleEndian = wide[0]?.littleEndian ?? true;
  const isNested = descr.lastIndexOf("[") > 0;
  if (isNested || wide.some((field) => field.isHalf || field.littleEndian !== littleEndian)) {
    throw unsupported("nested fields, float16 and mixed byte orders are not read in records");
  }
  const { types, stride } = layOut(fields);
  const count = shape.reduce((a, b) => a * b, 1);
  const named = types.filter(({ name }) => name !== "");
  return readCloudRecords(source, { offset, count, stride, littleEndian }, named, options);
}

/** Rows wider than this are an image, not points. */
const MOST_COLUMNS = 64;

async function readRows(
  source: ByteSource,
  header: Header,
  options: ReadCloudOptions,
): Promise<CloudData> {
  const { columns } = options;
  const { shape, offset, fortranOrder } = header;
  const { dtype, littleEndian, isHalf } = elementOf(header.descr);
  const width = shape.at(-1)!;
  const isRows = shape.length === 2 || (shape.length === 3 && !fortranOrder);
  if (!isRows || width < 2 || width > MOST_COLUMNS) {
    throw invalid(
      `a cloud needs one row a point, as in N × 3, but the array is ${showShape(shape)}: ` +
        "transpose or reshape it",
    );
  }
  const count = checkPointCount(shape.slice(0, -1).reduce((a, b) => a * b));
  const names = nameColumns(width, columns);
  if (!fortranOrder && !isHalf) {
    const { types, stride } = layOut(names.map((name) => ({ name, dtype, width: 1 })));
    return readCloudRecords(source, { offset, count, stride, littleEndian }, types, options);
  }
  const stored = await readValues(source, offset, dtype, count * width, littleEndian);
  const values = isHalf ? widenHalves(stored as Uint16Array) : stored;
  const column = (i: number): TypedArray =>
    fortranOrder ? values.slice(i * count, (i + 1) * count) : componentOf(values, width, i);
  return cloudFromColumns(
    names.map((name, i): Column => [name, column(i)]),
    count,
    options.coordinates,
  );
}

export async function readCloud(source: ByteSource, options: ReadCloudOptions): Promise<CloudFile> {
  const header = await readHeader(source);
  const cloud = header.descr.startsWith("[")
    ? await readRecordArray(source, header, options)
    : await readRows(source, header, options);
  return { ...cloud, meta: { format: "npy" } };
}

function descrOf(data: TypedArray): string {
  return `'${data.BYTES_PER_ELEMENT === 1 ? "|" : "<"}${dtypeOf(data)[0]}${data.BYTES_PER_ELEMENT}'`;
}

function writeHeader(descr: string, shape: readonly number[]): Uint8Array {
  const text = `{'descr': ${descr}, 'fortran_order': False, 'shape': (${shape.join(", ")},), }`;
  const length = Math.ceil((text.length + 11) / 64) * 64 - 10;
  if (length > 0xffff) throw unsupported("there are too many attributes for NPY: use .ply");
  const header = utf8(`?NUMPY\x01\0??${text.padEnd(length - 1)}\n`);
  header[0] = 0x93;
  viewOf(header).setUint16(8, length, true);
  return header;
}

export function writeGrid({ data, shape }: OutgoingGrid): Parts {
  return [writeHeader(descrOf(data), shape), ...byteViews(data)];
}

/** N × 3 for bare points, and a record array where there are attributes. */
export async function* writeCloud({
  threads,
  count,
  positions,
  attributes,
}: OutgoingCloud): AsyncGenerator<Uint8Array> {
  const columns = withNames(Object.entries(attributes), (name) =>
    name.replace(/[^!-~]|['\\[\]]/g, "_"),
  );
  if (columns.length === 0) {
    return yield* [writeHeader(descrOf(positions), [count, 3]), ...byteViews(positions)];
  }
  const widths = columns.map(([, values]) => widthOf(values, count));
  const entries = [
    ...[..."xyz"].map((axis) => `('${axis}', ${descrOf(positions)})`),
    ...columns.map(([name, values], i) => {
      const shape = widths[i] > 1 ? `, (${widths[i]},)` : "";
      return `('${name}', ${descrOf(values)}${shape})`;
    }),
  ];
  const arrays = columns.map(([, values]) => values);
  const { fields, stride } = packFields([positions, ...arrays], [3, ...widths]);
  yield writeHeader(`[${entries.join(", ")}]`, [count]);
  yield* writeRecords(fields, stride, count, threads);
}
