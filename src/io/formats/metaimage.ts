// ITK's MetaImage, with attached or detached data. Its world is LPS, as DICOM's.
import { compress } from "#codec-pool";
import { bytesOf, type DType, dtypeOf } from "../../core/dtype.js";
import { invalid, show } from "../../core/errors.js";
import { showShape } from "../../core/grid.js";
import {
  type Axis,
  type AxisKind,
  axesMeta,
  type Cells,
  countOf,
  keepsAxes,
  pickCells,
  readCells,
  settleAxes,
} from "../grid/axes.js";
import { byteViews, joinParts, utf8 } from "../binary/bytes.js";
import { withInflated } from "../binary/compression.js";
import { checkCount, corrupt, unsupported } from "../faults.js";
import {
  affineFromColumns,
  columnOf,
  diagonalAffine,
  edgesOf,
  flipLps,
  leavesPlane,
  stepsOf,
  unitNamed,
  usableSpacing,
  withSteps,
} from "../grid/geometry.js";
import { readHeaderLines } from "../binary/lines.js";
import { readWords } from "../binary/words.js";
import { noted, RENAMED_NOTE } from "../notes.js";
import { type ByteSource, withDataFile } from "../binary/source.js";
import type { FileFormat, GridFile, OutgoingGrid, ReadGridOptions } from "../types.js";
import { applyScale } from "../binary/values.js";
import { rasAffineOf } from "../grid/world.js";

type Fields = Map<string, string>;

/** The first name of a type is the one that is written. MetaImage's "long" has 32 bits. */
const TYPES: Record<string, DType> = {
  MET_CHAR: "int8",
  MET_UCHAR: "uint8",
  MET_SHORT: "int16",
  MET_USHORT: "uint16",
  MET_INT: "int32",
  MET_UINT: "uint32",
  MET_LONG: "int32",
  MET_ULONG: "uint32",
  MET_LONG_LONG: "int64",
  MET_ULONG_LONG: "uint64",
  MET_FLOAT: "float32",
  MET_DOUBLE: "float64",
};

function flagOf(fields: Fields, name: string): boolean | undefined {
  return fields.has(name) ? /^[t1]/i.test(fields.get(name)!) : undefined;
}

/** The numbers under the first of `names` that the header has. */
function numbersOf(fields: Fields, count: number, ...names: string[]): number[] | undefined {
  const name = names.find((candidate) => fields.has(candidate));
  if (!name) return undefined;
  const numbers = fields.get(name)!.split(/\s+/).slice(0, count).map(Number);
  if (numbers.length === count && numbers.every(Number.isFinite)) return numbers;
  throw corrupt(`the header gives ${name} as ${show(fields.get(name))}, not as ${count} numbers`);
}

function axesOf(fields: Fields, rank: number): Axis[] {
  const sizes = numbersOf(fields, rank, "DimSize")!;
  const channels = checkCount("the channels", fields.get("ElementNumberOfChannels") ?? 1);
  const isColour = (channels === 3 || channels === 4) && /UCHAR/.test(fields.get("ElementType")!);
  const axes = sizes.map((size, i): Axis => {
    return { kind: ("xyz"[i] ?? "t") as AxisKind, size: checkCount("a size", size) };
  });
  return [...axes.reverse(), { kind: "c", size: channels, colour: isColour }];
}

function geometryOf(
  fields: Fields,
  rank: number,
): Pick<GridFile, "spacing"> & Partial<GridFile["meta"]> {
  const steps = numbersOf(fields, rank, "ElementSpacing", "ElementSize");
  const matrix = numbersOf(fields, rank * rank, "TransformMatrix", "Rotation", "Orientation");
  const origin = numbersOf(fields, rank, "Offset", "Position", "Origin") ?? [];
  const columns = [0, 1, 2].map((axis) =>
    [0, 1, 2].map((part) => {
      const isGiven = matrix && axis < rank && part < rank;
      return (isGiven ? matrix[axis * rank + part] : Number(axis === part)) * (steps?.[axis] || 1);
    }),
  );
  const unit = unitNamed(fields.get("DistanceUnits")?.replace("?", ""));
  return {
    ...(steps && usableSpacing(steps.slice(0, 3).reverse())),
    affine: flipLps(affineFromColumns([...columns, origin])),
    ...(unit && { unit }),
  };
}

async function readData(
  source: ByteSource,
  start: number,
  fields: Fields,
  axes: Axis[],
  options: ReadGridOptions,
): Promise<Cells> {
  const type = fields.get("ElementType")!.replace(/_ARRAY$/, "");
  if (!Object.hasOwn(TYPES, type)) {
    throw unsupported(`the type ${show(type)} is not read: save integers or floats`);
  }
  const dtype = TYPES[type];
  const isBig = flagOf(fields, "BinaryDataByteOrderMSB") ?? flagOf(fields, "ElementByteOrderMSB");
  const layout = { dtype, axes, littleEndian: !isBig };
  // A header size of -1 puts the values at the very end.
  const skip = fields.get("HeaderSize") ?? 0;
  const isCompressed = flagOf(fields, "CompressedData");
  const size = isCompressed
    ? Number(fields.get("CompressedDataSize") ?? Infinity)
    : countOf(axes) * bytesOf(dtype);
  const offset = Math.max(
    start,
    skip === "-1" ? source.size - size : checkCount("HeaderSize", skip),
  );
  if (isCompressed) {
    return withInflated(source, offset, (contents) =>
      readCells(contents, { ...layout, offset: 0 }, options),
    );
  }
  if (flagOf(fields, "BinaryData") ?? true)
    return readCells(source, { ...layout, offset }, options);
  return pickCells(await readWords(source, offset, dtype, countOf(axes)), axes, options);
}

function scalingOf(fields: Fields): { scale: number; intercept: number } | undefined {
  const scale = numbersOf(fields, 1, "ElementToIntensityFunctionSlope")?.[0] || 1;
  const intercept = numbersOf(fields, 1, "ElementToIntensityFunctionOffset")?.[0] ?? 0;
  return scale === 1 && intercept === 0 ? undefined : { scale, intercept };
}

export async function readGrid(source: ByteSource, options: ReadGridOptions): Promise<GridFile> {
  const header = await readHeaderLines(source, (line) => /^ElementDataFile\s*[=:]/.test(line));
  const fields: Fields = new Map();
  for (const line of header.lines) {
    const [, name, value] = /^(\w+)\s*[=:]\s*(.*)/.exec(line) ?? [];
    if (name) fields.set(name, value);
  }
  const kind = fields.get("ObjectType") ?? "Image";
  if (header.complete && kind !== "Image") {
    throw unsupported(`the object type ${show(kind)} is not read: save an image`);
  }
  const missing = ["NDims", "DimSize", "ElementType", "ElementDataFile"].find(
    (name) => !fields.get(name),
  );
  if (missing)
    throw corrupt(`the header has no ${missing}, so the file is cut short or no MetaImage`);
  const rank = checkCount("NDims", fields.get("NDims"));
  if (rank < 2) throw invalid("the file has fewer than 2 axes: it is no image");
  const found = axesOf(fields, rank);
  const axes = settleAxes(found, options);
  const name = fields.get("ElementDataFile")!;
  const cells = /^local$/i.test(name)
    ? await readData(source, header.end, fields, axes, options)
    : await withDataFile(source, name, (data) => readData(data, 0, fields, axes, options));
  const isPlaced = keepsAxes(found, axes);
  const { spacing, ...placement } = isPlaced ? geometryOf(fields, rank) : {};
  const notes = noted(!isPlaced && RENAMED_NOTE);
  const scaling = scalingOf(fields);
  const { raw } = options;
  return {
    ...cells,
    ...(scaling && !raw && { data: applyScale(cells.data, scaling.scale, scaling.intercept) }),
    ...(spacing && { spacing: spacing.slice(-cells.shape.length) }),
    meta: {
      format: "metaimage",
      ...axesMeta(axes),
      ...placement,
      ...scaling,
      ...(scaling && raw && { raw }),
      ...notes,
    },
  };
}

/** An `.mhd` holds its values too, uncompressed, so that it is one file and appears whole. */
export async function* writeGrid(
  grid: OutgoingGrid,
  format: FileFormat,
): AsyncGenerator<Uint8Array> {
  const { data, meta } = grid;
  if (data.length === 0) {
    throw unsupported(`MetaImage cannot hold a ${showShape(grid.shape)} grid: use .npy`);
  }
  const placed = rasAffineOf(grid);
  const affine = placed ? flipLps(placed) : diagonalAffine(stepsOf(grid));
  const shape = grid.shape.length === 2 && leavesPlane(affine) ? [1, ...grid.shape] : grid.shape;
  const list = (numbers: number[]): string => numbers.slice(0, shape.length).join(" ");
  const directions = shape.map((_, axis) => list(columnOf(withSteps(affine, [1, 1, 1]), axis)));
  const packed =
    format.extension === "mha" && (await joinParts(compress(byteViews(data), "deflate", grid)));
  const unit = meta.unit?.replace("µ", "u").replace("Å", "angstrom").replace(/\W/g, "");
  const lines = [
    "ObjectType = Image",
    `NDims = ${shape.length}`,
    "BinaryData = True",
    "BinaryDataByteOrderMSB = False",
    `CompressedData = ${packed ? "True" : "False"}`,
    packed && `CompressedDataSize = ${packed.length}`,
    `TransformMatrix = ${directions.join(" ")}`,
    `Offset = ${list(columnOf(affine, 3))}`,
    unit && `DistanceUnits = ${unit}`,
    (grid.spacing ?? meta.affine) && `ElementSpacing = ${list(edgesOf(affine))}`,
    `DimSize = ${shape.toReversed().join(" ")}`,
    `ElementType = ${Object.keys(TYPES).find((name) => TYPES[name] === dtypeOf(data))}`,
    "ElementDataFile = LOCAL",
  ];
  yield utf8(`${lines.filter(Boolean).join("\n")}\n`);
  yield* packed ? [packed] : byteViews(data);
}
