// Values stay in the order of the file, as in mrcfile. The affine says where each of its axes runs.
import type { DType } from "../../../core/dtype.js";
import { type Axis, axesMeta, keepsAxes, readCells, settleAxes } from "../../grid/axes.js";
import { widenHalves } from "../../binary/bytes.js";
import { withGunzipped } from "../../binary/compression.js";
import { checkCount, corrupt, unsupported } from "../../faults.js";
import { affineFromColumns, usableSpacing } from "../../grid/geometry.js";
import { flatSpacingNote, noted, RENAMED_NOTE } from "../../notes.js";
import { type ByteSource, readRange } from "../../binary/source.js";
import { readStruct, type Values } from "../../binary/struct.js";
import type { GridFile, ReadGridOptions } from "../../types.js";
import { HALF_MODE, HEADER, HEADER_BYTES, IMAGES, RGB_MODE, TYPES, VOLUMES } from "./header.js";

type Header = Values<typeof HEADER> & { littleEndian: boolean };

const NOT_READ: Record<number, string> = { 3: "complex", 4: "complex", 101: "4-bit" };

/** Old files have no stamp, or a wrong one, but only one byte order gives small numbers. */
function parseHeader(bytes: Uint8Array): Header {
  const [header] = [true, false]
    .map((littleEndian) => ({ ...readStruct(bytes, HEADER, littleEndian), littleEndian }))
    .filter(({ mode, size }) => mode >= 0 && mode < 256 && size.every((side) => side > 0))
    .sort((a, b) => Math.max(...a.size) - Math.max(...b.size));
  if (!header) throw corrupt("it does not begin as MRC");
  return header;
}

const IMOD_STAMP = 1146047817;
const [SIGNED_BYTES, STANDARD_ORIGIN] = [1, 4];

/** IMOD's bytes run from 0 to 255. Where it stores them signed, it has taken this from each. */
const IMOD_BYTE_SHIFT = 128;

function isShifted({ mode, imodStamp, imodFlags }: Header): boolean {
  return mode === 0 && imodStamp === IMOD_STAMP && !!(imodFlags & SIGNED_BYTES);
}

function unshift(stored: Int8Array): Uint8Array {
  const values = new Uint8Array(stored.buffer, stored.byteOffset, stored.length);
  for (let i = 0; i < values.length; i++) values[i] = stored[i] + IMOD_BYTE_SHIFT;
  return values;
}

/** IMOD gives its origin the opposite sign, unless a flag says that it has the standard's. */
function originOf({ origin, imodStamp, imodFlags }: Header): number[] {
  const isOpposite = imodStamp === IMOD_STAMP && !(imodFlags & STANDARD_ORIGIN);
  return isOpposite ? origin.map((at) => 0 - at) : origin;
}

/** The standard's bytes are signed. Those of IMOD and of older programs may not be. */
function typeOf({ mode, imodStamp, imodFlags, statistics: [min, max] }: Header): DType {
  if (!(mode in TYPES)) {
    throw unsupported(
      `MRC mode ${mode} (${NOT_READ[mode] ?? "unknown"} values) is not read: save it as mode 0, 1, 2 or 6`,
    );
  }
  const isUnsigned = imodStamp === IMOD_STAMP ? !(imodFlags & SIGNED_BYTES) : min >= 0 && max > 127;
  return mode === 0 && isUnsigned ? "uint8" : TYPES[mode];
}

/** By custom, these names stand for tilt series and for stacks of particles, which are no volumes. */
const IMAGE_STACKS = /\.(st|ali|mrcs)$/i;

function axesOf({ size, sampling, spaceGroup, mode }: Header, name = ""): Axis[] {
  const [width, height, sections] = size;
  const isStack = spaceGroup >= VOLUMES && sampling[2] > 0 && sections % sampling[2] === 0;
  const depth = isStack ? sampling[2] : sections;
  return [
    { kind: "t", size: sections / depth },
    {
      kind:
        (spaceGroup === IMAGES && depth === 1) || (!isStack && IMAGE_STACKS.test(name)) ? "t" : "z",
      size: depth,
    },
    { kind: "y", size: height },
    { kind: "x", size: width },
    { kind: "c", size: mode === RGB_MODE ? 3 : 1, colour: mode === RGB_MODE },
  ];
}

/** The directions of the cell's edges: the first along x, and the second in the plane of x and y. */
function edgeDirections(angles: number[]): number[][] {
  const [alpha, beta, gamma] = angles.map((angle) =>
    angle > 0 && angle < 180 && angle !== 90 ? Math.cos((angle * Math.PI) / 180) : 0,
  );
  const sine = Math.sqrt(1 - gamma * gamma);
  const lean = (alpha - beta * gamma) / sine;
  return [
    [1, 0, 0],
    [gamma, sine, 0],
    [beta, lean, Math.sqrt(Math.max(0, 1 - beta * beta - lean * lean))],
  ];
}

function geometryOf(
  header: Header,
  rank: number,
): Pick<GridFile, "spacing"> & Partial<GridFile["meta"]> {
  const { cell, sampling, angles, start } = header;
  const origin = originOf(header);
  const order = String(header.order.toSorted()) === "1,2,3" ? header.order : [1, 2, 3];
  const steps = order.map((axis) => Math.fround(cell[axis - 1] / sampling[axis - 1]));
  const { spacing } = usableSpacing(steps.slice(0, rank).reverse());
  if (!spacing) {
    const pixel = usableSpacing([steps[1], steps[0]]).spacing;
    return noted(pixel && flatSpacingNote(pixel, "Å"));
  }
  const directions = edgeDirections(angles);
  const columns = order.map((axis, i) =>
    directions[axis - 1].map((part) => part * (spacing[rank - 1 - i] ?? 1)),
  );
  // Electron microscopy gives the origin, and crystallography the number of the first cell.
  const isGiven = origin.every(Number.isFinite) && origin.some(Boolean);
  const first = isGiven
    ? origin
    : [0, 1, 2].map((part) => columns.reduce((sum, column, i) => sum + start[i] * column[part], 0));
  const affine = affineFromColumns([...columns, first]);
  return { spacing, unit: "Å", affine, mrc: { order, start, angles, origin } };
}

async function readPlain(source: ByteSource, options: ReadGridOptions): Promise<GridFile> {
  const header = parseHeader(await readRange(source, 0, HEADER_BYTES));
  const { littleEndian, mode } = header;
  const dtype = typeOf(header);
  const found = axesOf(header, source.name);
  const axes = settleAxes(found, options);
  const offset = HEADER_BYTES + checkCount("the extended header's size", header.extendedBytes);
  const { data, shape } = await readCells(source, { offset, dtype, littleEndian, axes }, options);
  // Sections that were named frames or channels leave the rows and columns their spacing.
  const keepsPlane = keepsAxes(found.slice(2), axes.slice(2));
  const { spacing, ...placement } = keepsPlane
    ? geometryOf(header, shape.length)
    : (noted(RENAMED_NOTE) as ReturnType<typeof geometryOf>);
  const shifts = isShifted(header);
  const values = mode === HALF_MODE ? widenHalves(data as Uint16Array) : data;
  return {
    data: shifts && !options.raw ? unshift(data as Int8Array) : values,
    shape,
    ...(spacing && { spacing }),
    meta: {
      format: "mrc",
      ...axesMeta(axes),
      ...placement,
      ...(shifts && options.raw && { scale: 1, intercept: IMOD_BYTE_SHIFT, raw: true }),
    },
  };
}

export function readGrid(source: ByteSource, options: ReadGridOptions): Promise<GridFile> {
  return withGunzipped(source, (contents) => readPlain(contents, options));
}
