import {
  checkCloud,
  type Cloud,
  type Coordinates,
  type HostCloud,
  type Points,
} from "../core/cloud.js";
import { allocate, isFloat, dtypeOf, type TypedArray } from "../core/dtype.js";
import { checkMatrix, type Matrix, type MatrixLike } from "../core/matrix.js";
import { usualRange } from "../core/usual-range.js";
import { attributesOf, type CloudLike } from "./select.js";

/** The attributes that hold normals in PLY, PCD and LAS. */
const NORMAL_NAMES = [
  ["nx", "ny", "nz"],
  ["normal_x", "normal_y", "normal_z"],
  ["NormalX", "NormalY", "NormalZ"],
];

/**
 * Normals are transformed by the inverse transpose, which keeps them perpendicular under a stretch.
 * They keep their length.
 */
function turnNormals(matrix: Matrix, parts: readonly Coordinates[], step: number): void {
  const entry = (row: number, column: number): number => matrix[row % 3][column % 3];
  const cofactors = [0, 1, 2].map((i) =>
    [0, 1, 2].map(
      (j) => entry(i + 1, j + 1) * entry(i + 2, j + 2) - entry(i + 1, j + 2) * entry(i + 2, j + 1),
    ),
  );
  const sign = Math.sign(cofactors[0].reduce((sum, part, j) => sum + part * matrix[0][j], 0)) || 1;
  const [[a, b, c], [d, e, f], [g, h, i]] = cofactors;
  const [xs, ys, zs] = parts;
  for (let at = 0; at < xs.length; at += step) {
    const [x, y, z] = [xs[at], ys[at], zs[at]];
    const [u, v, w] = [a * x + b * y + c * z, d * x + e * y + f * z, g * x + h * y + i * z];
    const factor = sign * Math.sqrt((x * x + y * y + z * z) / (u * u + v * v + w * w || 1));
    xs[at] = u * factor;
    ys[at] = v * factor;
    zs[at] = w * factor;
  }
}

function withNormalsTurned(cloud: Cloud, size: number, matrix: Matrix): Record<string, TypedArray> {
  const attributes = Object.fromEntries(attributesOf(cloud, size));
  const holds = (name: string, width: number): boolean =>
    attributes[name]?.length === width * size && isFloat(dtypeOf(attributes[name]));
  const copyOf = (name: string): Coordinates =>
    (attributes[name] = attributes[name].slice() as Coordinates);
  for (const names of NORMAL_NAMES) {
    if (names.every((name) => holds(name, 1))) turnNormals(matrix, names.map(copyOf), 1);
  }
  for (const copy of ["normals", "normal"].filter((name) => holds(name, 3)).map(copyOf)) {
    turnNormals(matrix, [copy, copy.subarray(1), copy.subarray(2)], 3);
  }
  return attributes;
}

/**
 * The result is float64 if the shift is this many times the cloud's size, since float32 would lose
 * that much precision.
 */
const FAR_SHIFT = 64;

function movePoints(
  { positions, size, stride, dimensions }: HostCloud,
  rows: readonly (readonly number[])[],
  moved: Coordinates,
): void {
  const weights = Float64Array.from(rows.flat());
  for (let at = 0; at < size * stride; at += stride) {
    const x = positions[at];
    const y = positions[at + 1];
    const z = dimensions === 3 ? positions[at + 2] : 0;
    for (let axis = 0, row = 0; axis < dimensions; axis++, row += 4) {
      moved[at + axis] =
        weights[row] * x + weights[row + 1] * y + weights[row + 2] * z + weights[row + 3];
    }
  }
}

/** A moved copy of a cloud, with its normals turned. Points in 2D move as if their z were 0. */
export function transform<C extends Points>(points: C, matrix: MatrixLike): CloudLike<C> {
  const checked = checkCloud(points);
  const { positions, size, stride, dimensions, dtype } = checked;
  const rows = checkMatrix("matrix", matrix);
  const isBare = ArrayBuffer.isView(points);
  const cloud = (isBare ? { positions } : points) as Cloud & { meta?: { offset?: unknown } };
  const ends = [0, 1, 2]
    .slice(0, dimensions)
    .flatMap((axis) => usualRange(positions, axis, stride) ?? []);
  const reach = Math.max(0, ...ends.map(Math.abs));
  const isFar = rows.slice(0, 3).some((row) => Math.abs(row[3]) > FAR_SHIFT * reach);
  const all = allocate(isFar ? "float64" : dtype, cloud.positions.length);
  if (stride > dimensions) all.set(cloud.positions);
  movePoints(checked, rows, all.subarray(cloud.positionOffset ?? 0));
  if (isBare) return all as CloudLike<C>;
  const { offset, ...meta } = cloud.meta ?? {};
  return {
    ...cloud,
    positions: all,
    ...(cloud.attributes && { attributes: withNormalsTurned(cloud, size, rows) }),
    // A LAS file's offset may be too far from where the points now are.
    ...(offset !== undefined && { meta }),
  } as CloudLike<C>;
}
