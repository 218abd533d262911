// Two files that are used together must lie in the same place.
import { VicinalError } from "vicinal";
import { type Affine, type CloudFile, type GridFile, rasAffineOf } from "vicinal/io";
import { rounded } from "./text.js";

export type Placed = Pick<GridFile, "shape" | "spacing" | "meta"> | Pick<CloudFile, "meta">;

export const PAIRED_AS_STORED = ": their cells were paired as they are stored";

function showAffine(affine: Affine): string {
  return affine
    .slice(0, 3)
    .map((row) => row.map(rounded).join(" "))
    .join(" / ");
}

type Geometry = Extract<Placed, { shape: unknown }>;

/** How far apart two affines put a cell, in the shortest edges of the first one's cells. */
function cellsApart(a: Affine, b: Affine, cell: readonly number[], rank: number): number {
  const gaps = [0, 1, 2].map((row) =>
    [...cell, 1].reduce((sum, at, column) => sum + at * (a[row][column] - b[row][column]), 0),
  );
  const edges = [0, 1, 2].slice(0, rank).map((i) => Math.hypot(a[0][i], a[1][i], a[2][i]));
  return Math.hypot(...gaps) / Math.min(...edges);
}

function compareGrids(first: Geometry, other: Geometry, input: string): string | undefined {
  const [a, b] = [rasAffineOf(first), rasAffineOf(other)];
  if (a && b) {
    const rank = first.shape.length;
    const [x, y, z = 0] = first.shape.map((side) => side - 1).reverse();
    const corners = [
      [0, 0, 0],
      [x, 0, 0],
      [0, y, 0],
      [0, 0, z],
    ];
    if (corners.every((corner) => cellsApart(a, b, corner, rank) < 0.5)) return undefined;
    const both = `the affine ${showAffine(b)}, but ${input} has ${showAffine(a)}`;
    // With one centre they are the same volume, and pairing their cells cannot be what is meant.
    if (cellsApart(a, b, [x / 2, y / 2, z / 2], rank) < 0.5) {
      throw new VicinalError(
        "invalid-input",
        `the other grid has ${both}, so their cells lie in different places: resample one onto the other`,
      );
    }
    return `this has ${both}${PAIRED_AS_STORED}`;
  }
  const [steps, otherSteps] = [first.spacing, other.spacing];
  if (!steps || !otherSteps || first.meta.unit !== other.meta.unit) return undefined;
  if (steps.every((step, axis) => Math.abs(otherSteps[axis] / step - 1) < 1e-3)) return undefined;
  return (
    `this has the spacing ${otherSteps.map(rounded).join(" × ")}, but ${input} has ` +
    `${steps.map(rounded).join(" × ")}${PAIRED_AS_STORED}`
  );
}

function compareClouds(
  { meta: a }: Pick<CloudFile, "meta">,
  { meta: b }: Pick<CloudFile, "meta">,
  input: string,
): string | undefined {
  const [name, otherName] = [a, b].map(({ crs, crsName }) => crsName ?? crs?.slice(0, 60));
  if (!name || !otherName || name === otherName || a.crs === b.crs) return undefined;
  return `this is in ${otherName}, but ${input} is in ${name}: unless those are the same, reproject one first`;
}

/** All that `comparePlaces` needs, without the values. */
export function placeOf(file: Placed): Placed {
  return "shape" in file
    ? { shape: file.shape, spacing: file.spacing, meta: file.meta }
    : { meta: file.meta };
}

/** A hint about a file that lies elsewhere than `first`, which is that of `input`. */
export function comparePlaces(first: Placed, other: Placed, input: string): string | undefined {
  if ("shape" in first && "shape" in other) {
    return String(first.shape) === String(other.shape)
      ? compareGrids(first, other, input)
      : undefined;
  }
  return "shape" in first || "shape" in other ? undefined : compareClouds(first, other, input);
}
