// vicinal/io: files as bytes or Blobs, in a browser or in Node.
import type { Points } from "../core/cloud.js";
import { invalid } from "../core/errors.js";
import type { Grid } from "../core/grid.js";
import { checkKeys } from "../core/options.js";
import type { Lines } from "../core/lines.js";
import type { Mesh } from "../core/mesh.js";
import type { Outlines } from "../core/outlines.js";
import { joinParts } from "./binary/bytes.js";
import { checkCloudOptions, cloudFromSource, cloudToParts } from "./cloud/cloud-file.js";
import { gridFromList } from "./grid/file-list.js";
import { checkGridOptions, gridFromSource, gridToParts } from "./grid/grid-file.js";
import { baseName, type ByteSource, type ListedFile, sourceOf } from "./binary/source.js";
import type {
  CloudFile,
  MeshFile,
  ReadCloudOptions,
  ReadMeshOptions,
  WriteCloudOptions,
  WriteMeshOptions,
} from "./cloud-types.js";
import type {
  FileInput,
  GridFile,
  ReadGridOptions,
  RgbaImage,
  TableColumns,
  WriteGridOptions,
  WriteLinesOptions,
  WriteOutlinesOptions,
} from "./types.js";

export type { CropBox } from "../core/crop-box.js";
export { croppedMeta } from "./grid/cropped-meta.js";
export { refuseDegrees } from "./crs/degrees.js";
export { withCrsOf } from "./crs/records.js";
export { stretched, verticalStretch } from "./crs/stretch.js";
export { excludedPoints, usablePositions } from "./survey/excluded.js";
export { formatOf } from "./formats.js";
export { groundClasses, groundOf, type GroundOfOptions } from "./survey/ground.js";
export { pointSpacing } from "./survey/point-spacing.js";
export { rasterOf } from "./survey/raster.js";
export { strayPoints } from "./survey/stray-points.js";
export { clusterColumns, type ClusterColumnsOptions, regionColumns } from "./result-columns.js";
export { type UprightBoxes, uprightBoxes } from "./survey/upright-boxes.js";
export { rasAffineOf } from "./grid/world.js";
export type {
  CloudFile,
  CloudMeta,
  MeshFile,
  ReadCloudOptions,
  ReadMeshOptions,
  WriteCloudOptions,
  WriteMeshOptions,
} from "./cloud-types.js";
export type {
  Affine,
  FileFormat,
  FileInput,
  FileKind,
  GridFile,
  GridMeta,
  ReadGridOptions,
  RgbaImage,
  TableColumns,
  WriteGridOptions,
  WriteLinesOptions,
  WriteOutlinesOptions,
} from "./types.js";

async function gridFromSources(sources: ByteSource[], options: ReadGridOptions): Promise<GridFile> {
  const byName = new Map(sources.map((source) => [source.name, source]));
  const withSibling: ByteSource["withSibling"] = (path, use) => {
    const found = byName.get(baseName(path));
    if (!found) throw invalid(`its data is in ${path}: give that file along with it`);
    return use(found);
  };
  const linked = sources.map((source) => ({ ...source, withSibling }));
  const header = linked.find(({ name = "" }) => /\.(nhdr|mhd)$/i.test(name));
  if (header) return gridFromSource(header, options);
  const files = linked.map((source): ListedFile => ({
    name: source.name,
    lend: (use) => use(source),
  }));
  return (await gridFromList(files, options)).grid;
}

/**
 * Reads an image or a volume. Several files are the slices of a volume, in the natural order of
 * their names or else as given. They may also be a DICOM series, the set of one OME image, or a
 * detached header and its data.
 */
export async function decodeGrid(
  input: FileInput | readonly FileInput[],
  options?: ReadGridOptions,
): Promise<GridFile> {
  const checked = checkGridOptions("decodeGrid", options);
  return Array.isArray(input)
    ? gridFromSources(input.map(sourceOf), checked)
    : gridFromSource(sourceOf(input as FileInput), checked);
}

export async function encodeGrid(
  grid: Grid,
  options: WriteGridOptions & { format: string },
): Promise<Uint8Array<ArrayBuffer>> {
  return joinParts(await gridToParts("encodeGrid", grid, options));
}

export async function decodeCloud(
  input: FileInput,
  options?: ReadCloudOptions,
): Promise<CloudFile> {
  return cloudFromSource(sourceOf(input), checkCloudOptions("decodeCloud", options));
}

export async function encodeCloud(
  cloud: Points,
  options: WriteCloudOptions & { format: string },
): Promise<Uint8Array<ArrayBuffer>> {
  return joinParts(await cloudToParts("encodeCloud", cloud, options));
}

/** Reads STL, OBJ, PLY or GLB. */
export async function decodeMesh(input: FileInput, options?: ReadMeshOptions): Promise<MeshFile> {
  return (await import("./mesh/mesh-file.js")).meshFromSource(
    "decodeMesh",
    sourceOf(input),
    options,
  );
}

export async function encodeMesh(
  mesh: Mesh,
  options: WriteMeshOptions & { format: string },
): Promise<Uint8Array<ArrayBuffer>> {
  return joinParts(
    await (await import("./mesh/mesh-file.js")).meshToParts("encodeMesh", mesh, options),
  );
}

/** A colour picture, such as `toImageData` makes, as PNG. */
export async function encodeImage(image: RgbaImage): Promise<Uint8Array<ArrayBuffer>> {
  return joinParts((await import("./formats/png/write.js")).writeImage(image));
}

/** Columns as CSV. Text that a spreadsheet would take for a formula stays text. */
export async function encodeTable(columns: TableColumns): Promise<Uint8Array<ArrayBuffer>> {
  return joinParts((await import("./formats/text/write.js")).writeTable([columns]));
}

/** The result of `outlines` as GeoJSON or SVG. */
export async function encodeOutlines(
  outlines: Outlines,
  options: WriteOutlinesOptions & { format: string },
): Promise<Uint8Array<ArrayBuffer>> {
  const checked = checkKeys("encodeOutlines", options, ["format", "like", "properties"]);
  return joinParts((await import("./formats/outlines.js")).writeOutlines(outlines, checked));
}

/** The result of `branches` or `centerline` as SWC, GeoJSON or VTK, in world coordinates. */
export async function encodeLines(
  lines: Lines,
  options: WriteLinesOptions & { format: string },
): Promise<Uint8Array<ArrayBuffer>> {
  const { format, like } = checkKeys("encodeLines", options, ["format", "like"]);
  return joinParts((await import("./formats/lines/write.js")).writeLines(lines, format, like));
}
