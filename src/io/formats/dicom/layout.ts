import { ARRAY_TYPES, type DType } from "../../../core/dtype.js";
import { checkCount, corrupt, unsupported } from "../../faults.js";
import type { DicomHeader } from "./elements.js";
import { PIXELS } from "./tags.js";

export const MAX_FRAMES = 1_000_000;

/** How the frames of one file are stored. */
export interface PixelLayout {
  frames: number;
  rows: number;
  columns: number;
  samples: number;
  /** The bits that a sample takes, those of them that count, and how many lie below these. */
  bits: number;
  bitsStored: number;
  shift: number;
  dtype: DType;
  photometric: string;
  isPlanar: boolean;
}

export function layoutOf({ elements, pixels }: DicomHeader): PixelLayout {
  const bits = checkCount("the bits of a sample", elements.bitsAllocated?.[0]);
  const family = pixels!.tag !== PIXELS ? "float" : elements.signed?.[0] === 1 ? "int" : "uint";
  const dtype = (bits === 1 ? "uint8" : `${family}${bits}`) as DType;
  const samples = elements.samples?.[0] ?? 1;
  if (!(dtype in ARRAY_TYPES) || dtype.endsWith("int64") || ![1, 3].includes(samples)) {
    throw unsupported(
      `DICOM with ${samples} samples of ${bits} bits a pixel is not read: convert it to NIfTI`,
    );
  }
  const rows = checkCount("the rows", elements.rows?.[0]);
  const columns = checkCount("the columns", elements.columns?.[0]);
  if (rows * columns === 0) throw corrupt(`the header gives ${rows} × ${columns} pixels`);
  const bitsStored = Math.min(elements.bitsStored?.[0] || bits, bits);
  const shift = (elements.highBit?.[0] ?? 0) + 1 - bitsStored;
  return {
    frames: checkCount("the frames", elements.frames?.[0] ?? 1) || 1,
    rows,
    columns,
    samples,
    bits,
    bitsStored,
    shift: shift > 0 && shift + bitsStored <= bits ? shift : 0,
    dtype,
    photometric: elements.photometric ?? "",
    isPlanar: samples > 1 && elements.planar?.[0] === 1,
  };
}

export function samplesInFrame({ rows, columns, samples }: PixelLayout): number {
  return rows * columns * samples;
}
