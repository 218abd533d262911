import { invalidOption, show } from "./errors.js";
import { listOf } from "./options.js";

/** Four rows that take `[x, y, z, 1]` to its new place. */
export type Matrix = readonly (readonly number[])[];

/** Four rows, or three.js's `Matrix4`, whose `elements` are in the order of columns. */
export type MatrixLike = Matrix | { readonly elements: ArrayLike<number> };

function rowsOf(value: unknown): unknown[][] {
  const elements = listOf((value as { elements?: unknown } | undefined)?.elements);
  if (elements?.length !== 16) return listOf(value)?.map((row) => listOf(row) ?? []) ?? [];
  return [0, 1, 2, 3].map((row) => elements.filter((_, at) => at % 4 === row));
}

export function checkMatrix(name: string, value: unknown): number[][] {
  const rows = rowsOf(value);
  if (rows.length !== 4 || !rows.every((row) => row.length === 4 && row.every(Number.isFinite))) {
    throw invalidOption(name, `must be 4 rows of 4 finite numbers, but is ${show(value)}`);
  }
  const matrix = rows as number[][];
  if (matrix[3].some((entry, column) => Math.abs(entry - Number(column === 3)) > 1e-9)) {
    throw invalidOption(
      name,
      `must end in the row 0, 0, 0, 1, but ends in ${matrix[3].join(", ")}: it may be transposed`,
    );
  }
  return matrix;
}

/** A turn that is written with two or three digits is off by up to this. */
const ROUNDING = 0.01;

/** For a turn and a shift. */
export function checkRigid(name: string, value: unknown): number[][] {
  const matrix = checkMatrix(name, value);
  const axes = [0, 1, 2];
  const product = (i: number, j: number): number =>
    axes.reduce((sum, k) => sum + matrix[k][i] * matrix[k][j], 0);
  const minor = (i: number, j: number): number => matrix[1][i % 3] * matrix[2][j % 3];
  const determinant = axes.reduce(
    (sum, i) => sum + matrix[0][i] * (minor(i + 1, i + 2) - minor(i + 2, i + 1)),
    0,
  );
  const isTurn = axes.every((i) =>
    axes.every((j) => Math.abs(product(i, j) - Number(i === j)) < ROUNDING),
  );
  if (isTurn && determinant > 0) return matrix;
  const scales = axes.map((i) => Number(Math.sqrt(product(i, i)).toPrecision(4)));
  const fault = isTurn
    ? "mirrors the cloud"
    : `shears the cloud, or scales its axes by ${scales.join(", ")}`;
  throw invalidOption(
    name,
    `must be a turn and a shift, but ${fault}: transform the cloud by it first`,
  );
}
