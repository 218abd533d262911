// The patterns of paths, and the formats that each kind of result may be written in.
import { formatOf } from "../io/formats.js";
import type { FileKind } from "../io/types.js";
import { misuse } from "./errors.js";
import type { Kind } from "./values.js";

const CLOUD_ENDINGS = ".ply, .las, .laz, .pcd, .csv, .xyz or .npy";
const MESH_ENDINGS = ".stl, .obj, .ply or .glb";
const ZARR_ENDING = /(\.ome)?\.zarr[/\\]*$/i;

export function isZarrName(path: string): boolean {
  return ZARR_ENDING.test(path);
}

type Formats = [accepts: (path: string) => boolean, endings: string];

const writes = (path: string, kind: FileKind): boolean => !!formatOf(path)?.writes.includes(kind);
const isGridName = (path: string): boolean => writes(path, "grid") || isZarrName(path);
const isCloudName = (path: string): boolean => writes(path, "cloud") || writes(path, "mesh");
const GRID_FORMATS: Formats = [
  isGridName,
  ".tif, .nii.gz, .nii, .nrrd, .mha, .mrc, .npy, .png or .zarr",
];

/** A folder of tiles has no ending. */
export const isFolderName = (path: string): boolean => !formatOf(path) && !isZarrName(path);

export const FORMATS: Record<Kind, Formats> = {
  ...{ grid: GRID_FORMATS, grey: GRID_FORMATS, mask: GRID_FORMATS, labels: GRID_FORMATS },
  cloud: [isCloudName, `${CLOUD_ENDINGS}, or for a mesh ${MESH_ENDINGS}`],
  mesh: [(path) => writes(path, "mesh"), MESH_ENDINGS],
  annotated: [
    (path) => writes(path, "cloud") && !/^(pts|kitti)$/.test(formatOf(path)!.name),
    CLOUD_ENDINGS,
  ],
  file: [
    (path) => isGridName(path) || isCloudName(path),
    `a grid's ending, such as .tif, .nii.gz or .zarr, or ${CLOUD_ENDINGS}, or for a mesh ${MESH_ENDINGS}`,
  ],
  matrix: [(path) => /\.txt$/i.test(path), ".txt"],
  lineage: [(path) => /\.txt$/i.test(path), ".txt"],
  network: [(path) => /\.csv$/i.test(path), ".csv"],
  table: [(path) => formatOf(path)?.name === "csv", ".csv or .tsv"],
  pairs: [(path) => /^(csv|npy)$/.test(formatOf(path)?.name ?? ""), ".csv, .tsv or .npy"],
  outlines: [(path) => /\.((geo)?json|svg)$/i.test(path), ".geojson or .svg"],
  lines: [(path) => /\.(swc|vtk|(geo)?json)$/i.test(path), ".swc, .geojson or .vtk"],
  picture: [(path) => formatOf(path)?.name === "png", ".png"],
};

/** Also `{name/_D/_F}`, which is the name with its last "_D" replaced by "_F". */
export const NAME_PLACEHOLDERS = /\{name(?:\/([^/{}]+)\/([^/{}]*))?\}/g;
export const FRAME_PLACEHOLDER = "{frame}";

export function endingOf(name: string): string {
  const known = formatOf(name)?.extension;
  return known
    ? `.${known}`
    : (ZARR_ENDING.exec(name)?.[0] ?? /(?<=[^/\\])\.[^./\\]*$/.exec(name)?.[0] ?? "");
}

/** A file's name without its extension. */
export function stemOf(name: string): string {
  return name.slice(0, name.length - endingOf(name).length);
}

/** `name` is the input's, without its folder. A frame has four digits or more, so that names sort in order. */
export function pathFor(pattern: string, name: string, frame?: number): string {
  const stem = stemOf(name);
  const framed =
    frame === undefined
      ? pattern
      : pattern.replaceAll(FRAME_PLACEHOLDER, `${frame}`.padStart(4, "0"));
  return framed.replace(NAME_PLACEHOLDERS, (placeholder, from?: string, to?: string) => {
    if (from === undefined) return stem;
    const at = stem.lastIndexOf(from);
    if (at < 0)
      throw misuse(`${name} has no "${from}" for ${placeholder} to replace: leave it out`);
    return stem.slice(0, at) + to + stem.slice(at + from.length);
  });
}
