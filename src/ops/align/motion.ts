// Small rigid motions, as six terms: a turn about the source's middle, and a shift.
import { eigenpairsOf } from "../../core/eigen.js";
import type { Pose, Sums } from "./sums.js";

/** Over the length of `a`. */
export function dot(a: readonly number[], b: readonly number[]): number {
  return a.reduce((sum, part, at) => sum + part * b[at], 0);
}

/** The pose that moves the source as a matrix does. */
export function poseAbout(matrix: Pose, middle: readonly number[]): Pose {
  return matrix.slice(0, 3).map((row) => [...row.slice(0, 3), dot(middle, row) + row[3]]);
}

/** Beside the stiffest motion, one that is this soft is open. */
export const OPEN = 1e-5;

/** The step of least squares, in units of the reach. It has nothing of `held`, nor of what is open. */
export function stepFor({ stiffness, pull }: Sums, held = pull.map(() => 0)): number[] {
  const freed = (vector: number[]): number[] => {
    const part = dot(held, vector);
    return vector.map((term, at) => term - part * held[at]);
  };
  const rows = stiffness.map(freed);
  const pairs = eigenpairsOf(rows.map((_, column) => freed(rows.map((row) => row[column]))));
  const firm = pairs.filter(({ value }) => value > OPEN * pairs[5].value);
  return pull.map((_, term) =>
    firm.reduce((sum, { value, vector }) => sum - (vector[term] * dot(vector, pull)) / value, 0),
  );
}

/** A pose after a step in units of `length`. */
export function moved(pose: Pose, step: readonly number[], length: number, radius: number): Pose {
  // The unit quaternion (1, x, y, z) / its length turns by twice (x, y, z), to the first order.
  const [x, y, z] = step.map((term) => (term * length) / radius / 2);
  const twice = 2 / (1 + x * x + y * y + z * z);
  const turn = [
    [-y * y - z * z, x * y - z, x * z + y],
    [x * y + z, -x * x - z * z, y * z - x],
    [x * z - y, y * z + x, -x * x - y * y],
  ];
  const columns = [0, 1, 2].map((column) => pose.map((row) => row[column]));
  return pose.map((row, axis) => [
    ...columns.map((column, at) => row[at] + twice * dot(turn[axis], column)),
    row[3] + length * step[3 + axis],
  ]);
}

/** The nearest pose whose turn is exact, by the Newton-Schulz iteration. A matrix from a file has few digits. */
export function rigid(pose: Pose, rounds = 4): Pose {
  if (rounds === 0) return pose;
  const turn = pose.map((row) => row.slice(0, 3));
  const columns = [0, 1, 2].map((column) => turn.map((row) => row[column]));
  const nearer = pose.map((row, axis) => {
    const overlaps = turn.map((other) => dot(turn[axis], other));
    return [...columns.map((column, at) => 1.5 * row[at] - 0.5 * dot(overlaps, column)), row[3]];
  });
  return rigid(nearer, rounds - 1);
}
