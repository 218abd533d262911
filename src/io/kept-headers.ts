// The parts of a file's header that `meta` keeps, so that a writer of the same format can take them over.

export interface LasRecord {
  user: string;
  id: number;
  description: string;
  body: Uint8Array;
}

/** What a new LAS file takes over from the one that it is like. */
export interface LasHeader {
  fileSourceId: number;
  globalEncoding: number;
  projectId: number[];
  created: number[];
  /** LAS 1.5: the millions of seconds that have been taken off each GPS time. */
  timeOffset?: number;
  records: LasRecord[];
}

/** What a NIfTI file says of its two transforms, beyond the affine that is in force. */
export interface NiftiForms {
  version: 1 | 2;
  qformCode: number;
  sformCode: number;
  /** The quaternion's b, c and d, and the offset's x, y and z. */
  qform: number[];
  /** -1 flips z. */
  qfac: number;
}

export type GeoTag =
  "pixelScale" | "tiepoints" | "transformation" | "geoKeys" | "geoDoubles" | "geoText";

/** What places a TIFF image in the world, beyond its spacing. */
export interface TiffPlacement {
  /** ImageJ's origin in pixels: x, y and z. */
  origin?: number[];
  geoTags?: Partial<Record<GeoTag, number[] | string>>;
}

/** What places an MRC map in its crystal's cell, beyond its spacing. */
export interface MrcCell {
  /** The cell's axis, from 1 for x to 3 for z, along which columns, rows and sections run. */
  order: number[];
  /** The first column, row and section. */
  start: number[];
  angles: number[];
  origin: number[];
}
