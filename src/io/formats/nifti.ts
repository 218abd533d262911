// Single-file NIfTI-1 and -2. As in nibabel, an sform wins over a qform.
import { compress } from "#codec-pool";
import { type DType, dtypeOf } from "../../core/dtype.js";
import { showShape } from "../../core/grid.js";
import { type Axis, axesMeta, keepsAxes, readCells, settleAxes } from "../grid/axes.js";
import { byteViews, joinParts, paddedText, utf8, viewOf } from "../binary/bytes.js";
import { withGunzipped } from "../binary/compression.js";
import { checkCount, corrupt, unsupported } from "../faults.js";
import {
  edgesOf,
  leavesPlane,
  shearOf,
  stepsOf,
  unitRatio,
  usableSpacing,
} from "../grid/geometry.js";
import type { NiftiForms } from "../kept-headers.js";
import { noted, RENAMED_NOTE } from "../notes.js";
import { readRange, type ByteSource } from "../binary/source.js";
import { readStruct, setValues, type Values, writeStruct } from "../binary/struct.js";
import type {
  Affine,
  FileFormat,
  GridFile,
  OutgoingGrid,
  Parts,
  ReadGridOptions,
} from "../types.js";
import { applyScale } from "../binary/values.js";
import { affineToWrite } from "../grid/world.js";
import {
  affineOfQform,
  DATATYPES,
  NIFTI_1,
  NIFTI_2,
  qformOf,
  SPATIAL_UNITS,
} from "./nifti-header.js";

type Header = Values<typeof NIFTI_1.layout> & { version: 1 | 2; littleEndian: boolean };

/** The channels of the RGB and RGBA types. */
const COLOUR_TYPES: Record<number, number> = { 128: 3, 2304: 4 };

async function readHeader(source: ByteSource): Promise<Header> {
  const lead = await readRange(source, 0, 4);
  const littleEndian = lead[0] !== 0;
  const size = viewOf(lead).getInt32(0, littleEndian);
  const kind = [NIFTI_1, NIFTI_2].find((candidate) => candidate.size === size);
  if (!kind) throw corrupt("it does not begin as NIfTI");
  const bytes = await joinParts([lead, await readRange(source, 4, size - 4)]);
  if (!paddedText(bytes, kind.magic[0], 3).startsWith("n+")) {
    throw unsupported("this is a header of an .hdr and .img pair: convert the pair to .nii");
  }
  const header = readStruct(bytes, kind.layout, littleEndian);
  const voxOffset = Math.max(checkCount("the data's offset", header.voxOffset), size + 4);
  return { ...header, voxOffset, littleEndian, version: kind === NIFTI_1 ? 1 : 2 };
}

function axesOf({ dim, datatype }: Header): Axis[] {
  const [rank, ...sizes] = dim;
  if (rank < 1 || rank > 7) throw corrupt(`the header gives ${rank} axes`);
  const [x, y = 1, z, t = 1, ...further] = sizes
    .slice(0, rank)
    .map((size) => checkCount("a size", size));
  const axes: Axis[] = [
    { kind: "c", size: further.reduce((a, b) => a * b, 1) },
    { kind: "t", size: t },
    { kind: z === undefined ? "t" : "z", size: z ?? 1 },
    { kind: "y", size: y },
    { kind: "x", size: x },
  ];
  const colours = COLOUR_TYPES[datatype];
  return colours ? [...axes, { kind: "c", size: colours, colour: true }] : axes;
}

function affineOf({ sform, pixdim }: Header, forms: NiftiForms): Affine | undefined {
  const rows = [0, 4, 8].map((row) => sform.slice(row, row + 4));
  const steps = pixdim.slice(1, 4).map((step) => Math.abs(step) || 1);
  const fromQform = forms.qformCode > 0 ? affineOfQform(forms, steps) : undefined;
  const affine = forms.sformCode > 0 ? [...rows, [0, 0, 0, 1]] : fromQform;
  return affine?.flat().every(Number.isFinite) ? affine : undefined;
}

async function readPlain(source: ByteSource, options: ReadGridOptions): Promise<GridFile> {
  const header = await readHeader(source);
  const { datatype, pixdim, version, qformCode, sformCode, qform, littleEndian } = header;
  const dtype = COLOUR_TYPES[datatype]
    ? "uint8"
    : (Object.keys(DATATYPES) as DType[]).find((name) => DATATYPES[name] === datatype);
  if (!dtype) throw unsupported(`the datatype ${datatype} is not read: save integers or floats`);
  const found = axesOf(header);
  const axes = settleAxes(found, options);
  const array = { offset: header.voxOffset, dtype, littleEndian, axes };
  const { data, shape } = await readCells(source, array, options);

  const [scale, intercept] = header.scaling.map((value) => (Number.isFinite(value) ? value : 0));
  const isScaled = scale !== 0 && (scale !== 1 || intercept !== 0) && !COLOUR_TYPES[datatype];
  const nifti = { version, qformCode, sformCode, qform, qfac: pixdim[0] < 0 ? -1 : 1 };
  const affine = affineOf(header, nifti);
  const unit = SPATIAL_UNITS[header.units & 7];
  const isPlaced = keepsAxes(found, axes);
  return {
    data: isScaled && !options.raw ? applyScale(data, scale, intercept) : data,
    shape,
    ...(isPlaced && usableSpacing(pixdim.slice(1, 1 + shape.length).reverse())),
    meta: {
      format: "nifti",
      ...axesMeta(axes),
      ...(isPlaced && { nifti, ...(affine && { affine }), ...(unit && { unit }) }),
      ...noted(!isPlaced && RENAMED_NOTE),
      ...(isScaled && { scale, intercept, ...(options.raw && { raw: true }) }),
    },
  };
}

export async function readGrid(source: ByteSource, options: ReadGridOptions): Promise<GridFile> {
  return withGunzipped(source, (contents) => readPlain(contents, options));
}

const SCANNER_SPACE = 1;

function formsOf({ meta }: OutgoingGrid, affine: Affine): NiftiForms {
  const kept = meta.nifti;
  if (kept && (kept.sformCode > 0 || !meta.affine)) return kept;
  const rigid = qformOf(affine);
  const code = kept?.qformCode || SCANNER_SPACE;
  return {
    version: kept?.version ?? 1,
    sformCode: code,
    qformCode: rigid ? code : 0,
    ...(rigid ?? { qform: [], qfac: 1 }),
  };
}

export function writeGrid(grid: OutgoingGrid, format: FileFormat): Parts {
  const { data, shape, meta } = grid;
  if (data.length === 0)
    throw unsupported(`NIfTI cannot hold a ${showShape(shape)} grid: use .npy`);
  // NIfTI knows three units. Lengths in any other are converted to micrometres.
  const ratio = SPATIAL_UNITS.includes(meta.unit) ? NaN : unitRatio(meta.unit, "µm");
  const convert = (length: number): number => length * (ratio || 1);
  const given = affineToWrite(grid);
  const affine = given.map((row, i) => (i < 3 ? row.map(convert) : row));
  const lengths = edgesOf(affine);
  // The header holds a cell's edges, which in a sheared grid are longer than its spacing.
  const shear = shearOf(affine);
  const steps = grid.spacing
    ? stepsOf(grid).map((step, axis) => convert(step) / shear[axis])
    : lengths;
  const { version, qfac, ...forms } = formsOf(grid, affine);

  const rank = meta.format === "dicom" && leavesPlane(affine) ? 3 : shape.length;
  const kind = version === 2 || Math.max(...shape) > 0x7fff ? NIFTI_2 : NIFTI_1;
  const header = new Uint8Array(kind.size + 4);
  setValues(header, 0, "int32", [kind.size]);
  header.set(utf8(kind.magic[1]), kind.magic[0]);
  writeStruct(header, kind.layout, {
    ...forms,
    dim: [rank, ...[...shape].reverse(), 1, 1, 1, 1, 1].slice(0, 8),
    datatype: DATATYPES[dtypeOf(data)],
    bitpix: 8 * data.BYTES_PER_ELEMENT,
    pixdim: [qfac, steps[0], steps[1], shape.length === 3 ? steps[2] : lengths[2], 1, 1, 1, 1],
    voxOffset: header.length,
    scaling: [meta.scale ?? 1, meta.intercept ?? 0],
    units: Math.max(0, SPATIAL_UNITS.indexOf(ratio ? "µm" : meta.unit)),
    sform: affine.slice(0, 3).flat(),
  });
  const parts = [header, ...byteViews(data)];
  return format.extension === "nii.gz" ? compress(parts, "gzip", grid) : parts;
}
