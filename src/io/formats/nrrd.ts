// NRRD with attached or detached data, raw, gzip or text.
import { compress } from "#codec-pool";
import { bytesOf, type DType, dtypeOf } from "../../core/dtype.js";
import { invalid, show } from "../../core/errors.js";
import {
  type Axis,
  type AxisKind,
  axesMeta,
  type Cells,
  countOf,
  isSpatial,
  pickCells,
  readCells,
  settleAxes,
} from "../grid/axes.js";
import { byteViews, utf8 } from "../binary/bytes.js";
import { inflatedSize, withInflated } from "../binary/compression.js";
import { checkCount, corrupt, unsupported } from "../faults.js";
import {
  affineFromColumns,
  columnOf,
  diagonalAffine,
  leavesPlane,
  stepsOf,
  axisUnitRatio,
  unitNamed,
  unitNormal,
  usableSpacing,
} from "../grid/geometry.js";
import { readHeaderLines } from "../binary/lines.js";
import { readWords } from "../binary/words.js";
import { flatSpacingNote, noted } from "../notes.js";
import { readBlocks, type ByteSource, withDataFile } from "../binary/source.js";
import type { Affine, GridFile, OutgoingGrid, ReadGridOptions } from "../types.js";
import { rasAffineOf } from "../grid/world.js";

/** By name, in lower case and without spaces. */
type Fields = Map<string, string>;

const C_TYPES: Record<DType, RegExp> = {
  int8: /^signed char$/,
  uint8: /^u(nsigned )?char$/,
  int16: /^(signed )?short( int)?$/,
  uint16: /^u(nsigned )?short( int)?$/,
  int32: /^(signed )?int$/,
  uint32: /^u(nsigned )?int$/,
  int64: /^(signed )?long ?long( int)?$/,
  uint64: /^u(nsigned )?long ?long( int)?$/,
  float32: /^float$/,
  float64: /^double$/,
};

const SPACES: Record<string, string> = {
  ras: "right-anterior-superior",
  las: "left-anterior-superior",
  lps: "left-posterior-superior",
};

/** Between a space and RAS, either way. */
function flipToRas(vector: readonly number[], space = ""): number[] {
  const flips = [space.startsWith("left"), space.includes("posterior")];
  return vector.slice(0, 3).map((part, axis) => (flips[axis] ? 0 - part : part));
}

function typeOf(name = ""): DType {
  const dtype = (Object.keys(C_TYPES) as DType[]).find(
    (type) => C_TYPES[type].test(name) || name.replace(/_t$/, "") === type,
  );
  if (!dtype) throw unsupported(`the type ${show(name)} is not read: save integers or floats`);
  return dtype;
}

function wordsOf(fields: Fields, name: string): string[] {
  return fields.get(name)?.match(/\([^()]*\)|".*?"|\S+/g) ?? [];
}

function vectorOf(word: string | undefined): number[] | undefined {
  const parts = word?.slice(1, -1).split(",").map(Number);
  return word?.startsWith("(") && parts?.every(Number.isFinite) ? parts : undefined;
}

/** The axes as the header lists them, the fastest first. */
function axesOf(fields: Fields): Axis[] {
  const sizes = wordsOf(fields, "sizes").map((size) => checkCount("a size", size));
  if (sizes.length !== Number(fields.get("dimension"))) {
    throw corrupt(`the header has ${sizes.length} sizes for ${fields.get("dimension")} axes`);
  }
  const kinds = wordsOf(fields, "kinds");
  const directions = wordsOf(fields, "spacedirections");
  const spatial: AxisKind[] = ["x", "y", "z"];
  const axes = sizes.map((size, i): Axis => {
    const kind = kinds[i]?.toLowerCase() ?? "domain";
    if (kind === "time") return { kind: "t", size };
    if (/^(domain|space|none|\?+)$/.test(kind) && directions[i] !== "none") {
      return { kind: spatial.shift() ?? "t", size };
    }
    return { kind: "c", size, colour: /^(rgba?|[34])-color$/.test(kind) };
  });
  if (spatial.length > 1) throw invalid("the file has fewer than 2 axes in space: it is no image");
  return axes;
}

function geometryOf(fields: Fields, axes: Axis[]): Pick<GridFile, "spacing" | "meta"> {
  const order = [..."xyz"].map((kind) => axes.findIndex((axis) => axis.kind === kind));
  const spatial = order.filter((i) => i >= 0);
  const named = (fields.get("space") ?? fields.get("planespace"))
    ?.toLowerCase()
    .replace(/-time$/, "");
  const space = SPACES[named?.slice(0, 4).replace(/t$/, "") ?? ""] ?? named;
  const unitsIn = (name: string): (string | undefined)[] =>
    wordsOf(fields, name).map((word) => unitNamed(word.replaceAll('"', "")));
  const [spaceUnits, axisUnits] = [unitsIn("spaceunits"), unitsIn("units")];
  const unit = spaceUnits[0] ?? axisUnits[spatial[0]];
  const inUnit = (length: number, own?: string): number => length * axisUnitRatio(own, unit);
  const vectorIn = (word?: string): number[] | undefined =>
    vectorOf(word)?.map((part, i) => inUnit(part, spaceUnits[i]));
  const meta = { format: "nrrd", ...axesMeta(axes), ...(unit && { unit }) };
  const directions = spatial.map((i) => vectorIn(wordsOf(fields, "spacedirections")[i]));
  if (!directions.every((direction) => direction !== undefined)) {
    const steps = spatial.map((i) => inUnit(Number(wordsOf(fields, "spacings")[i]), axisUnits[i]));
    const { spacing } = usableSpacing(steps.toReversed());
    const pixel = usableSpacing([steps[1], steps[0]]).spacing;
    if (spacing) return { spacing, meta };
    return { meta: { ...meta, ...noted(pixel && flatSpacingNote(pixel, unit)) } };
  }
  const [x, y, z = x[2] || y[2] ? unitNormal(x, y) : [0, 0, 1]] = directions;
  const columns = [x, y, z, vectorIn(fields.get("spaceorigin")) ?? []];
  const affine = affineFromColumns(columns.map((column) => flipToRas(column, space)));
  return {
    ...usableSpacing(directions.map((direction) => Math.hypot(...direction)).reverse()),
    meta: { ...meta, affine, ...(space && { space }) },
  };
}

async function skipLines(source: ByteSource, start: number, lines: number): Promise<number> {
  let offset = start;
  for await (const block of lines > 0 ? readBlocks(source, start) : []) {
    for (const byte of block) {
      offset++;
      if (byte === 10 && --lines === 0) return offset;
    }
  }
  return offset;
}

async function readData(
  source: ByteSource,
  start: number,
  fields: Fields,
  axes: Axis[],
  options: ReadGridOptions,
): Promise<Cells> {
  const dtype = typeOf(fields.get("type")?.toLowerCase());
  const endian = fields.get("endian")?.toLowerCase() ?? "little";
  if (!/^(little|big)$/.test(endian)) throw corrupt(`the header gives endian as ${show(endian)}`);
  const layout = { dtype, axes, littleEndian: endian === "little" };
  const encoding = fields.get("encoding")!.toLowerCase();
  const offset = await skipLines(source, start, checkCount("a skip", fields.get("lineskip") ?? 0));
  // A skip of -1 puts the values at the very end.
  const isLast = fields.get("byteskip") === "-1";
  const skip = isLast ? 0 : checkCount("a skip", fields.get("byteskip") ?? 0);
  const size = countOf(axes) * bytesOf(dtype);
  if (encoding === "raw") {
    const first = isLast ? Math.max(offset, source.size - size) : offset + skip;
    return readCells(source, { ...layout, offset: first }, options);
  }
  if (/^gz(ip)?$/.test(encoding)) {
    const first = isLast ? Math.max(0, (await inflatedSize(source, offset)) - size) : skip;
    return withInflated(source, offset, (contents) =>
      readCells(contents, { ...layout, offset: first }, options),
    );
  }
  if (/^(ascii|te?xt)$/.test(encoding)) {
    return pickCells(await readWords(source, offset + skip, dtype, countOf(axes)), axes, options);
  }
  throw unsupported(`the encoding ${show(encoding)} is not read: save it as raw or gzip`);
}

export async function readGrid(source: ByteSource, options: ReadGridOptions): Promise<GridFile> {
  const { lines, end, complete } = await readHeaderLines(source, (line) => line === "");
  if (!lines[0].startsWith("NRRD")) throw corrupt("it does not begin as NRRD");
  const fields: Fields = new Map();
  for (const line of lines) {
    const [, name, value] =
      /^([a-z ]+): +(.*)/i.exec(line) ?? /^(plane space):=(.*)/.exec(line) ?? [];
    if (name) fields.set(name.toLowerCase().replaceAll(" ", ""), value);
  }
  const detached = fields.get("datafile");
  if (!complete && !detached) throw corrupt("the file is cut short inside its header");
  const missing = ["type", "dimension", "sizes", "encoding"].find((name) => !fields.has(name));
  if (missing) throw corrupt(`the header has no ${missing} field`);
  const axes = settleAxes(axesOf(fields).reverse(), options);
  if (axes.filter(isSpatial).length < 2) throw corrupt("the header gives no image");
  const cells = detached
    ? await withDataFile(source, detached, (data) => readData(data, 0, fields, axes, options))
    : await readData(source, end, fields, axes, options);
  return { ...cells, ...geometryOf(fields, [...axes].reverse()) };
}

/** A grid from NRRD keeps its space. Any other that has a place is written in ITK's. */
function worldOf(grid: OutgoingGrid): { affine?: Affine; space?: string } {
  const { affine, space, format } = grid.meta;
  if (format === "nrrd" || space) return { affine, space };
  const placed = rasAffineOf(grid);
  return { affine: placed, space: placed && SPACES.lps };
}

/** ITK refuses an image in a space of three dimensions, so one outside z = 0 is a volume of one slice. */
function storedShape(grid: OutgoingGrid): readonly number[] {
  const { affine } = worldOf(grid);
  const isRaised =
    grid.shape.length === 2 && grid.meta.format !== "nrrd" && affine && leavesPlane(affine);
  return isRaised ? [1, ...grid.shape] : grid.shape;
}

function geometryFields(grid: OutgoingGrid, shape: readonly number[]): string[] {
  const { spacing, meta } = grid;
  const { affine: placed, space } = worldOf(grid);
  if (!placed && !spacing) return [];
  const affine = placed ?? diagonalAffine(stepsOf(grid));
  const rank = leavesPlane(affine) ? 3 : shape.length;
  const vector = (column: number): string =>
    `(${flipToRas(columnOf(affine, column), space).slice(0, rank).join(",")})`;
  const unit = meta.unit?.replace("µ", "u").replace("Å", "angstrom").replace(/\W/g, "");
  return [
    space && rank === 3 ? `space: ${space}` : `space dimension: ${rank}`,
    `space directions: ${shape.map((_, axis) => vector(axis)).join(" ")}`,
    `space origin: ${vector(3)}`,
    ...(unit ? [`space units:${` "${unit}"`.repeat(rank)}`] : []),
    // NRRD names no space of two dimensions, so this goes in as a key and its value.
    ...(space && rank === 2 ? [`plane space:=${space}`] : []),
  ];
}

export async function* writeGrid(grid: OutgoingGrid): AsyncGenerator<Uint8Array> {
  const [data, shape] = [grid.data, storedShape(grid)];
  const dtype = dtypeOf(data);
  const lines = [
    "NRRD0004",
    `type: ${dtype === "float32" ? "float" : dtype === "float64" ? "double" : dtype}`,
    `dimension: ${shape.length}`,
    `sizes: ${[...shape].reverse().join(" ")}`,
    `kinds:${" domain".repeat(shape.length)}`,
    ...geometryFields(grid, shape),
    "endian: little",
    "encoding: gzip",
  ];
  yield utf8(`${lines.join("\n")}\n\n`);
  yield* compress(byteViews(data), "gzip", grid);
}
