import type { Cloud } from "../core/cloud.js";
import type { OptionsOf } from "../core/declarations.js";
import type { TypedArray } from "../core/dtype.js";
import type { LasHeader } from "./kept-headers.js";
import type { READ_CLOUD_OPTIONS, WRITE_CLOUD_OPTIONS } from "./options.js";
import type { FileMeta, ReadOptions, WriteLinesOptions } from "./types.js";

export interface CloudMeta extends FileMeta {
  /** WKT, or "EPSG:" and a code. */
  crs?: string;
  /** What the CRS calls itself, and the unit of x and y in it, such as "m", "ft" or "degree". */
  crsName?: string;
  unit?: string;
  /** The unit of z, where the CRS names one. */
  verticalUnit?: string;
  /** LAS: a coordinate is `integer * scale + offset`. */
  scale?: number[];
  offset?: number[];
  version?: string;
  pointFormat?: number;
  /** Text: the names that the header gives to the columns of numbers, coordinates included. */
  header?: string[];
  /** @internal Text: the order of the attributes and the columns of text, where there are both. */
  columnOrder?: string[];
  /** The number of faces, where the file is a mesh. */
  faces?: number;
  /** PCD: `[height, width]` of a cloud that came from a depth image. */
  organised?: number[];
  /** PCD: the sensor's position and its quaternion. */
  viewpoint?: number[];
  /** @internal For the LAS writer. */
  las?: LasHeader;
}

export interface CloudFile extends Cloud {
  /** One value a point, or several in a row. */
  attributes: Record<string, TypedArray>;
  meta: CloudMeta;
  /** Three vertices for each triangle, where a mesh was read with its faces. */
  indices?: Uint32Array;
}

export interface MeshFile extends CloudFile {
  indices: Uint32Array;
}

export interface ReadMeshOptions extends ReadOptions {
  format?: string;
}

export interface WriteMeshOptions extends Pick<
  WriteCloudOptions,
  "format" | "localOrigin" | "threads"
> {
  /** The volume that the surface was made of. The file then has the world's coordinates. */
  like?: WriteLinesOptions["like"];
}

/** One label's ranges, which leave out their ends. */
export interface MeshPart {
  label: number | bigint;
  vertices: [number, number];
  triangles: [number, number];
}

export interface ReadCloudOptions extends OptionsOf<typeof READ_CLOUD_OPTIONS>, ReadOptions {
  format?: string;
  /** Clouds have one channel and one frame, so these can only be 0. */
  channel?: number;
  frame?: number;
  /** Reads only those of these attributes that the file has, whatever their case and underscores. */
  attributes?: readonly string[];
  /** Lets a large cloud of a binary format come on `SharedArrayBuffer`s, which all threads fill, and read in place. */
  shared?: boolean;
  /** Also reads the faces of a mesh, as `indices`. */
  faces?: boolean;
}

export interface WriteCloudOptions extends OptionsOf<typeof WRITE_CLOUD_OPTIONS> {
  format?: string;
  /** The file whose scale, offset and CRS the new one takes. By default it is the cloud itself. */
  like?: { meta?: Partial<CloudMeta> };
  /** LAS and LAZ: how many threads encode it. The default is all cores. */
  threads?: number;
}

/** Checked xyz points, and attributes with a whole number of values for each. */
export interface OutgoingCloud {
  count: number;
  positions: Float32Array | Float64Array;
  attributes: Record<string, TypedArray>;
  text: Record<string, readonly string[]>;
  meta: Partial<CloudMeta>;
  /** The point that has been taken off the positions. */
  localOrigin?: number[];
  /** Of a mesh. They are in range. */
  indices?: Uint32Array;
  parts?: MeshPart[];
  threads?: number;
}
