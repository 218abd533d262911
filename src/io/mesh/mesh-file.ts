// Reads and writes meshes. A mesh goes through the formats as a cloud with faces.
import { dtypeOf } from "../../core/dtype.js";
import { invalid } from "../../core/errors.js";
import { checkMesh, type Mesh } from "../../core/mesh.js";
import { checkKeys } from "../../core/options.js";
import type { ByteSource } from "../binary/source.js";
import { checkCloudOptions, cloudFromSource, cloudToParts } from "../cloud/cloud-file.js";
import type { MeshFile, ReadMeshOptions, WriteMeshOptions } from "../cloud-types.js";
import { type LinesGrid, worldRows } from "../grid/world-points.js";
import { READ_OPTIONS } from "../pace.js";
import type { Parts } from "../types.js";
import { movedMesh, type PlainMesh } from "./geometry.js";

export async function meshFromSource(
  call: string,
  source: ByteSource,
  options?: ReadMeshOptions,
): Promise<MeshFile> {
  const checked = checkCloudOptions(call, checkKeys(call, options, ["format", ...READ_OPTIONS]));
  const file = await cloudFromSource(source, { ...checked, faces: true });
  if (file.indices) return file as MeshFile;
  throw invalid(`${source.name ?? "the file"} has points but no faces: read it as a cloud`);
}

/** A float32 must place a vertex within this share of a voxel, or neighbouring vertices could become one. */
const LEAST_PRECISION = 2 ** -10;

/** Takes the surface of a grid to the world's coordinates. Far from the origin those are float64. */
export function inWorld(surface: PlainMesh, grid: LinesGrid, threads?: number): Promise<PlainMesh> {
  if (grid.shape?.length !== 3)
    throw invalid("like must be the volume that the surface was made of");
  const [steps, sides] = [grid.spacing?.toReversed() ?? [1, 1, 1], grid.shape.toReversed()];
  const rows = worldRows(grid);
  const reach = Math.max(
    ...rows.map((row) =>
      sides.reduce((sum, side, axis) => sum + side * Math.abs(row[axis]), Math.abs(row[3])),
    ),
  );
  const voxel = Math.min(...steps.map((_, axis) => Math.hypot(...rows.map((row) => row[axis]))));
  const dtype = reach * 2 ** -23 > LEAST_PRECISION * voxel ? "float64" : "float32";
  const matrix = rows.map((row) => row.map((entry, axis) => entry / (steps[axis] ?? 1)));
  const stays =
    dtypeOf(surface.positions) === dtype &&
    matrix.every((row, axis) => row.every((entry, at) => entry === Number(at === axis)));
  const { positions, indices } = surface;
  return stays
    ? Promise.resolve({ positions, indices })
    : movedMesh(surface, matrix, dtype, threads);
}

export async function meshToParts(
  call: string,
  mesh: Mesh,
  given: WriteMeshOptions | undefined,
  fileName?: string,
): Promise<Parts> {
  const { like, ...options } = checkKeys(call, given, ["format", "like", "localOrigin", "threads"]);
  const { positions, indices, stride } = checkMesh(mesh);
  if (like && stride !== 3)
    throw invalid("like is for the surface of a grid, whose positions are x, y and z alone");
  const placed = like && {
    ...(await inWorld({ positions, indices }, like, options.threads)),
    meta: { unit: like.meta?.unit },
  };
  return cloudToParts(call, { ...mesh, indices, ...placed }, options, fileName, "mesh");
}
