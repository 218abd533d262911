import { checkCloud, type Cloud, type Coordinates, type Points } from "../core/cloud.js";
import { dtypeOf, type TypedArray } from "../core/dtype.js";
import { invalid, show } from "../core/errors.js";
import { checkIndices, hasIndices } from "../core/mesh.js";
import { rowsSetIn, rowsWhere, takeRows } from "../cpu/rows.js";

/** Bare coordinates give bare coordinates, and a cloud gives one with the same members. */
export type CloudLike<C extends Points> = C extends Coordinates ? Coordinates : C;

export function attributesOf(cloud: Cloud, size: number): [string, TypedArray][] {
  const attributes = Object.entries(cloud.attributes ?? {});
  for (const [name, values] of attributes) {
    if (dtypeOf(values) && (size === 0 || values.length % size === 0)) continue;
    throw invalid(
      `attribute ${show(name)} must be a typed array with values for ${size} points, ` +
        `but is ${show(values)}`,
    );
  }
  return attributes;
}

/** The offsets of a mesh's labels no longer hold. */
function facesAmong(all: Uint32Array, rows: Uint32Array, size: number): object {
  const [renumbered, indices] = [new Int32Array(size).fill(-1), new Uint32Array(all.length)];
  rows.forEach((row, vertex) => (renumbered[row] = vertex));
  let length = 0;
  for (let at = 0; at < all.length; at += 3) {
    if (!(renumbered[all[at]] >= 0 && renumbered[all[at + 1]] >= 0 && renumbered[all[at + 2]] >= 0))
      continue;
    for (let corner = 0; corner < 3; corner++) indices[length++] = renumbered[all[at + corner]];
  }
  return {
    indices: indices.slice(0, length),
    vertexOffsets: undefined,
    triangleOffsets: undefined,
  };
}

/** A copy of the points where `keep` is not 0, with their attributes, text and `meta`. A mesh keeps the triangles whose corners all stay. */
export function select<C extends Points>(
  points: C,
  keep: ArrayLike<number | boolean>,
): CloudLike<C> {
  const { size } = checkCloud(points);
  if (keep?.length !== size) {
    throw invalid(`keep must have a value for each of ${size} points, but is ${show(keep)}`);
  }
  const rows =
    keep instanceof Uint8Array ? rowsSetIn(keep) : rowsWhere(size, (point) => keep[point]);
  const take = <T extends TypedArray>(values: T): T => takeRows(values, size, rows);
  if (ArrayBuffer.isView(points)) return take(points) as CloudLike<C>;
  const cloud = points as Cloud & { meta?: { organised?: unknown } };
  const attributes = attributesOf(cloud, size).map(([name, values]) => [name, take(values)]);
  const text = Object.entries(cloud.text ?? {}).map(([name, cells]) => [
    name,
    Array.from(rows, (row) => cells[row]),
  ]);
  const { organised, ...meta } = cloud.meta ?? {};
  return {
    ...cloud,
    ...(hasIndices(cloud) &&
      rows.length < size &&
      facesAmong(checkIndices(cloud.indices, size, "mesh"), rows, size)),
    positions: take(cloud.positions),
    ...(cloud.attributes && { attributes: Object.fromEntries(attributes) }),
    ...(cloud.text && { text: Object.fromEntries(text) }),
    // A subset of a depth image's points is no longer organised in rows and columns.
    ...(organised !== undefined && rows.length < size && { meta }),
  } as CloudLike<C>;
}
