import type { OptionsOf } from "../core/declarations.js";
import type { DType, TypedArray } from "../core/dtype.js";
import type { Grid } from "../core/grid.js";
import type { MrcCell, NiftiForms, TiffPlacement } from "./kept-headers.js";
import type { READ_GRID_OPTIONS, WRITE_GRID_OPTIONS } from "./options.js";

export type { RgbaImage } from "../core/image.js";

/** A file's contents. A `File` also brings its name, which tells formats that have no signature. */
export type FileInput = Uint8Array | ArrayBuffer | Blob;

export type FileKind = "grid" | "cloud" | "mesh";

export interface FileFormat {
  readonly name: string;
  /** The extension that was matched, without its dot. */
  readonly extension: string;
  readonly reads: readonly FileKind[];
  readonly writes: readonly FileKind[];
}

/** Four rows that take a cell's `[x, y, z, 1]` to its place in the world. */
export type Affine = number[][];

export interface FileMeta {
  format: string;
  /** What the reader left out or could not know, in sentences for the user. */
  notes?: string[];
  /** The paths that were read. A writer that is given this as `like` refuses to replace them. */
  files?: string[];
}

export interface GridMeta extends FileMeta {
  /** The unit of the spacing and of the affine, such as "mm" or "µm". */
  unit?: string;
  /** In RAS, as nibabel's, where the file names an anatomical space. */
  affine?: Affine;
  /** OME-Zarr: where the first cell lies, one number an axis. */
  origin?: number[];
  /** A value is `stored * scale + intercept`. */
  scale?: number;
  intercept?: number;
  /** The stored value that marks a cell without data. `data` has NaN in its place. */
  noData?: number;
  /** `data` holds the stored values, to which `scale`, `intercept` and `noData` still apply. */
  raw?: boolean;
  /** How many channels and time points the file has, where it has more than one. */
  channels?: number;
  frames?: number;
  /** OME: the name of each channel. It is empty for one that has none. */
  channelNames?: string[];
  /** How many DICOM series or OME images there are, where there is more than one. */
  series?: number;
  /** The values are indices into a palette. */
  indexed?: boolean;
  /** The NRRD space that the file used. */
  space?: string;
  /** @internal For the NIfTI writer. */
  nifti?: NiftiForms;
  /** @internal For the TIFF writer. */
  tiff?: TiffPlacement;
  /** @internal For the MRC writer. */
  mrc?: MrcCell;
  /** @internal The names of the files over which an OME image is spread. */
  members?: string[];
}

export interface GridFile<T extends TypedArray = TypedArray> extends Grid<T> {
  meta: GridMeta;
}

export interface Pace {
  /** The most threads that pack or unpack the file. The default is all cores. */
  threads?: number;
  /** Is told the share of the file that is done. */
  onProgress?: (fraction: number) => void;
}

export interface ReadOptions extends Pace {
  /**
   * Is told the shape and the type as stored, before the values are read, where a header gives them.
   * A cloud's shape is that of its positions, `[points, 3]`.
   */
  onHeader?: (header: { shape: number[]; dtype: DType }) => void;
}

export interface ReadGridOptions extends OptionsOf<typeof READ_GRID_OPTIONS>, ReadOptions {
  /** Lets a large grid come on a `SharedArrayBuffer`, which all threads fill, and read in place. */
  shared?: boolean;
}

export interface WriteLinesOptions {
  /** "swc", "geojson" or "vtk". A path's ending tells it. */
  format?: string;
  /** The grid that the lines run through. Its spacing and meta give them their place in the world. */
  like: { shape: readonly number[]; spacing?: readonly number[]; meta?: Partial<GridMeta> };
}

export interface WriteOutlinesOptions {
  /** "geojson" or "svg". By default the path's extension tells. */
  format?: string;
  /** The image that was outlined. GeoJSON takes its place in the world, and SVG its size. */
  like?: Pick<Grid, "shape"> & { meta?: Partial<GridMeta> };
  /** A table with a column `label`. In GeoJSON each feature gets the row of its label. */
  properties?: TableColumns;
}

export interface WriteGridOptions extends OptionsOf<typeof WRITE_GRID_OPTIONS>, Pace {
  format?: string;
  /** The file whose geometry the new one takes. By default it is the grid itself. */
  like?: { spacing?: readonly number[]; meta?: Partial<GridMeta> };
}

/** Columns of equal length, by name. */
export type TableColumns = Record<string, TypedArray | readonly (string | number)[]>;

/** A checked grid in C order, with the geometry that its file is to have. */
export interface OutgoingGrid extends Pace, Pick<WriteGridOptions, "compression"> {
  data: TypedArray;
  shape: readonly number[];
  spacing: readonly number[] | undefined;
  meta: Partial<GridMeta>;
}

/** A file in pieces, so that it need never be in memory at once. */
export type Parts = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
