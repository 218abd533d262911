// Converts between the named columns of a file and a cloud's positions and attributes.
import { bytesOf, type NumberArray, type TypedArray } from "../../core/dtype.js";
import { allocateForLoop, forRanges } from "../../cpu/loops.js";
import { componentOf } from "../../cpu/rows.js";
import { invalid, show, tooLarge, VicinalError, type Wording } from "../../core/errors.js";
import { byteViews, swapBytes } from "../binary/bytes.js";
import type { Field } from "./record-fields.js";
import { allocatorFor, type FieldType, readRecords, type Records } from "./records.js";
import { checkRange, type ByteSource } from "../binary/source.js";
import type { CloudFile, OutgoingCloud, ReadCloudOptions } from "../cloud-types.js";

export type Column = [name: string, values: TypedArray];

export type CloudData = Pick<CloudFile, "positions" | "attributes">;

/** With three coordinates each, this many points still fit one typed array. */
const MAX_FILE_POINTS = 1_000_000_000;

export function checkPointCount(count: number): number {
  if (count > MAX_FILE_POINTS) {
    throw tooLarge(
      `the header promises ${count} points, and the limit is ${MAX_FILE_POINTS}: ` +
        "if that is right, split the file into tiles",
    );
  }
  return count;
}

export const LONGITUDE = /^(lon|lng|long|longitude)$/;

/** A name without its unit, its punctuation or its capitals. */
export function bareName(name: string): string {
  return name.toLowerCase().replace(/[([].*|[^a-z0-9]/g, "");
}

/** Normalises an attribute's name as `where` does, and removes the prefix that CloudCompare adds. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/^scalar_|_/g, "");
}

export function isWanted(name: string, { attributes }: ReadCloudOptions): boolean {
  return attributes?.some((wanted) => plainName(wanted) === plainName(name)) ?? true;
}

/** Other names for the coordinates, tried in turn on names without units or punctuation. */
const COORDINATE_NAMES = [
  [/^x$/, /^y$/, /^z$/],
  [..."xyz"].map((axis) => new RegExp(`^centroid${axis}physical$`)),
  [..."xyz"].map(
    (axis) => new RegExp(`^((pos|position|point|coord|centroid)${axis}|${axis}(pos|coord.*|m))$`),
  ),
  [/^east(ing)?$/, /^north(ing)?$/, /^(z|height|rl)$/],
  [/^(rechts|ost)(wert)?$/, /^(hoch|nord)(wert)?$/, /^(z|h(oe|o)?he)$/],
  [/^points0$/, /^points1$/, /^points2$/],
  [LONGITUDE, /^lat(itude)?$/, /^(z|h|height)$/],
];

/** These names count as z if no column is named in the same style as x and y. */
const ELEVATION = /^(z|elev(ation)?|alt(itude)?)$/;

/**
 * Returns the column indices of x, y and z, with -1 for a missing z, or `undefined` if x or y is
 * missing. Names that the user has `chosen` must all be present, in upper or lower case.
 */
export function findCoordinates(
  names: readonly string[],
  chosen?: readonly string[],
): number[] | undefined {
  if (chosen) {
    const fold = (name: string): string => name.normalize().toLowerCase();
    const found = chosen.map((name) =>
      names.includes(name) ? names.indexOf(name) : names.map(fold).indexOf(fold(name)),
    );
    return found.includes(-1) ? undefined : [...found, -1].slice(0, 3);
  }
  const plain = names.map(bareName);
  const find = (pattern: RegExp): number => plain.findIndex((name) => pattern.test(name));
  const found = COORDINATE_NAMES.map((patterns) => patterns.map(find)).find(
    ([x, y]) => x >= 0 && y >= 0,
  );
  return found?.[2] === -1 ? found.with(2, find(ELEVATION)) : found;
}

export function requireCoordinates(names: readonly string[], chosen?: readonly string[]): number[] {
  const found = findCoordinates(names, chosen);
  if (found) return found;
  const listed = names.slice(0, 12).map(show).join(", ");
  const wording: Wording = (name) =>
    chosen
      ? `${name("coordinates")} ${chosen.map(show).join(", ")} are not all among the columns ${listed}: choose from those`
      : `none of the columns ${listed} are called x and y: say which of them are x, y and z ` +
        `(${name("coordinates")} NAME,NAME,NAME), or for text and NPY give all ${names.length} ` +
        `new names (${name("columns")})`;
  throw new VicinalError("invalid-input", wording, { choices: names.filter(Boolean) });
}

/** Names for columns that have none: the `columns` option, or x, y, z and then `further`. */
export function nameColumns(
  count: number,
  given: readonly string[] | undefined,
  further: readonly string[] = [],
): string[] {
  if (given && given.length > count) {
    throw invalid(`columns has ${given.length} names, but the file has ${count} columns`);
  }
  const names = given ?? ["x", "y", "z", ...further];
  return Array.from({ length: count }, (_, i) => names[i] ?? `column_${i + 1}`);
}

/**
 * Renames columns, and numbers a name that is there already or is `reserved`, so that no column is
 * lost. A column that can keep its name does, whatever the others become. The columns stay a list,
 * since an object would put a name such as 2020 first.
 */
export function withNames<Values>(
  columns: readonly [string, Values][],
  rename: (name: string) => string,
  reserved: readonly string[] = [],
): [string, Values][] {
  const taken = new Set(reserved);
  const keepsName = columns.map(
    ([name]) => rename(name) === name && !taken.has(name) && !!taken.add(name),
  );
  const copies = new Map<string, number>();
  return columns.map(([old, values], at) => {
    if (keepsName[at]) return [old, values];
    const name = rename(old);
    let free = name;
    while (taken.has(free))
      free = `${name}_${copies.set(name, (copies.get(name) ?? 1) + 1).get(name)}`;
    taken.add(free);
    return [free, values];
  });
}

export function withUniqueNames<Values>(
  columns: readonly [string, Values][],
  reserved?: readonly string[],
): [string, Values][] {
  return withNames(columns, (name) => name, reserved);
}

export const AXIS_NAMES = [..."xyzXYZ"];

export function toAttributes(columns: readonly Column[]): Record<string, TypedArray> {
  return Object.fromEntries(withUniqueNames(columns, AXIS_NAMES));
}

/** Returns the header that `onHeader` receives for a file with these fields. */
export function cloudHeader(
  count: number,
  fields: readonly Pick<FieldType, "name" | "dtype">[],
  chosen?: readonly string[],
): { shape: number[]; dtype: "float32" | "float64" } {
  const names = fields.map(({ name }) => name);
  const isSingle = requireCoordinates(names, chosen).every(
    (i) => i < 0 || fields[i].dtype === "float32",
  );
  return { shape: [count, 3], dtype: isSingle ? "float32" : "float64" };
}

function placeAxis(
  first: number,
  end: number,
  values: TypedArray,
  axis: number,
  positions: NumberArray,
): void {
  for (let i = first; i < end; i++) positions[3 * i + axis] = Number(values[i]);
}

/** Builds a cloud from named columns. If there is no z column, z is 0. */
export function cloudFromColumns(
  columns: readonly Column[],
  count: number,
  chosen?: readonly string[],
): CloudData {
  const indices = requireCoordinates(
    columns.map(([name]) => name),
    chosen,
  );
  const axes = indices.filter((i) => i >= 0).map((i) => columns[i][1]);
  if (axes.some((values) => values.length !== count)) {
    throw invalid("x, y and z must have one value a point: export the file with plain coordinates");
  }
  const isSingle = axes.every((values) => values instanceof Float32Array);
  const positions = allocateForLoop(isSingle ? "float32" : "float64", count, 3);
  axes.forEach((values, axis) => forRanges(count, placeAxis, values, axis, positions));
  return { positions, attributes: toAttributes(columns.filter((_, i) => !indices.includes(i))) };
}

async function readFields(
  source: ByteSource,
  records: Records,
  fields: Field[],
  threads?: number,
): Promise<void> {
  const [{ data, width }] = fields;
  if (fields.length === 1 && width * data.BYTES_PER_ELEMENT === records.stride) {
    const views = [...byteViews(data)];
    await Promise.all(views.map((view) => source.fill(view, records.offset + view.byteOffset)));
  } else await readRecords(source, records, fields, threads);
  if (records.littleEndian) return;
  for (const { data } of fields) {
    for (const view of byteViews(data)) swapBytes(view, data.BYTES_PER_ELEMENT);
  }
}

/**
 * Reads binary records. If x, y and z are consecutive floats, they are copied straight into the
 * positions.
 */
export async function readCloudRecords(
  source: ByteSource,
  records: Records,
  types: readonly FieldType[],
  { coordinates: chosen, shared, threads }: ReadCloudOptions,
): Promise<CloudData> {
  const count = checkPointCount(records.count);
  const axes = requireCoordinates(
    types.map((type) => type.name),
    chosen,
  ).map((i) => types[i]);
  checkRange(source, records.offset, count * records.stride);
  const [x] = axes;
  const isTriple =
    x.dtype.startsWith("float") &&
    axes.every(
      (type, i) =>
        type?.dtype === x.dtype &&
        type.width === 1 &&
        type.offset === x.offset + i * bytesOf(x.dtype),
    );
  const wanted = isTriple
    ? [{ ...x, width: 3 }, ...types.filter((type) => !axes.includes(type))]
    : types;
  const fields = wanted.map((type) => ({
    ...type,
    data: allocatorFor(count, { shared })(type.dtype, count * type.width),
  }));
  await readFields(source, records, fields, threads);
  const columns = fields.map(({ name, data }): Column => [name, data]);
  if (!isTriple) return cloudFromColumns(columns, count, chosen);
  return { positions: fields[0].data as Float32Array, attributes: toAttributes(columns.slice(1)) };
}

export function widthOf(values: TypedArray, count: number): number {
  return count === 0 ? 1 : values.length / count;
}

/** Takes every `stride`th value from `first` on as float64, times `scale`. */
export function strided(
  values: NumberArray,
  first: number,
  stride: number,
  scale = 1,
): Float64Array {
  const taken = componentOf(values, stride, first, "float64") as Float64Array;
  return scale === 1 ? taken : taken.map((value) => value * scale);
}

/** Splits an attribute of several values a point into `name_0`, `name_1` and so on. */
export function scalarColumns([name, values]: Column, count: number): Column[] {
  const width = widthOf(values, count);
  if (width === 1) return [[name, values]];
  return Array.from({ length: width }, (_, i) => [`${name}_${i}`, componentOf(values, width, i)]);
}

export function scalarAttributes({
  attributes,
  count,
}: Pick<OutgoingCloud, "attributes" | "count">): Column[] {
  return Object.entries(attributes).flatMap((column) => scalarColumns(column, count));
}

/**
 * Simplifies names for headers in which a space ends a name, and which other programs read as
 * ASCII.
 */
export function withPlainNames<Values>(
  columns: readonly [string, Values][],
  reserved?: readonly string[],
): [string, Values][] {
  return withNames(columns, (name) => name.replace(/[^!-~]/g, "_"), reserved);
}
