import { checkCloud, type Cloud, type Coordinates, type HostCloud } from "./cloud.js";
import { dtypeOf } from "./dtype.js";
import { invalid, show, tooLarge, type VicinalError } from "./errors.js";
import { mistaken } from "./mistakes.js";

/** Triangles, as three.js holds them. */
export interface Mesh extends Pick<Cloud, "stride" | "positionOffset"> {
  /** The x, y and z of each vertex. */
  positions: Coordinates;
  /** Three vertices for each triangle. Without it, each three vertices are one. */
  indices?: Uint32Array | Uint16Array | Int32Array;
}

export interface HostMesh extends HostCloud {
  readonly indices: Uint32Array;
}

/** A mesh whose vertices and triangles are grouped by label. Its indices count from the first vertex of all. */
export interface MeshParts {
  /** Label `i` has the vertices from `vertexOffsets[i]` up to `vertexOffsets[i + 1]`. */
  vertexOffsets: Uint32Array;
  triangleOffsets: Uint32Array;
}

/** Of a surface or a file. So many take 2.4 GB, as positions and indices. */
export const MOST_TRIANGLES = 2 ** 27;

export function checkTriangleCount(count: number, most = MOST_TRIANGLES): void {
  if (count <= most) return;
  throw tooLarge(
    `${count} triangles are more than the limit of ${most}: crop or simplify the input first`,
  );
}

export function checkIndexCount(length: number, name: string): void {
  if (length % 3 !== 0) {
    throw invalid(`${name} has ${length} corners, which is no multiple of 3: give whole triangles`);
  }
  checkTriangleCount(length / 3);
}

export function checkIndices(indices: unknown, vertices: number, name: string): Uint32Array {
  const dtype = dtypeOf(indices);
  if (indices !== undefined && dtype !== "uint32" && dtype !== "uint16" && dtype !== "int32") {
    throw invalid(
      `${name}.indices must be a Uint32Array, a Uint16Array or an Int32Array, but is ${show(indices)}`,
    );
  }
  const given = indices as Mesh["indices"];
  checkIndexCount(given?.length ?? vertices, name);
  if (!given) return new Uint32Array(vertices).map((_, corner) => corner);
  if (dtype === "uint16") return new Uint32Array(given);
  return new Uint32Array(given.buffer, given.byteOffset, given.length);
}

/** It does not look at the indices' values, which the kernel that first reads them checks. */
export function checkMesh(mesh: Mesh, name = "mesh"): HostMesh {
  if (mesh?.positions === undefined) throw mistaken(name, "{ positions, indices }", mesh);
  const cloud = checkCloud(mesh, name);
  if (cloud.dimensions !== 3) throw invalid(`${name} must have x, y and z, but has 2 dimensions`);
  return { ...cloud, indices: checkIndices(mesh.indices, cloud.size, name) };
}

export function hasIndices(value: unknown): value is { indices: unknown } {
  return (value as { indices?: unknown } | undefined)?.indices !== undefined;
}

export function faultyTriangle(triangle: number, vertices: number): VicinalError {
  return invalid(
    `triangle ${triangle} has a corner that is not finite, or is none of the ${vertices} vertices: indices count from 0`,
  );
}
