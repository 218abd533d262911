// Branches and centrelines as tables.
import type { TypedArray } from "../core/dtype.js";
import { componentOf } from "../cpu/rows.js";
import { distanceBetween, positionsOf, stepsIn } from "../core/lines.js";
import { worldPoints } from "../io/grid/world-points.js";
import type { TableColumns } from "../io/types.js";
import type { Branches } from "../ops/branches/plan.js";
import type { Centerline } from "../ops/centerline/plan.js";
import { type Geometry, unitColumn } from "./values.js";

/** A column for each axis in pixels, and one for each in the world unless that says the same. */
function positionColumns(positions: Float64Array, like: Geometry, prefix = ""): TableColumns {
  const split = (values: Float64Array, names: string[]): [string, TypedArray][] =>
    names.map((name, axis) => [prefix + name, componentOf(values, names.length, axis)]);
  const axes = [..."zyx"].slice(-like.shape.length);
  const world = split(worldPoints(positions, like), ["world_x", "world_y", "world_z"]);
  const hasPlace = like.spacing ?? like.meta.affine ?? like.meta.origin;
  const shown = like.meta.affine ? 3 : hasPlace ? axes.length : 0;
  return Object.fromEntries([...split(positions, axes), ...world.slice(0, shown)]);
}

export function branchColumns(branches: Branches, like: Geometry): TableColumns {
  const { count, label, component, type, length, chord, meanRadius, minRadius } = branches;
  return {
    branch: new Uint32Array(count).map((_, row) => row + 1),
    ...{ label, component, type, length, chord },
    ...(meanRadius && { mean_radius: meanRadius, min_radius: minRadius! }),
    ...unitColumn({ pixels: like, meta: like.meta }, count),
    ...positionColumns(positionsOf(branches.from, like.shape), like, "from_"),
    ...positionColumns(positionsOf(branches.to, like.shape), like, "to_"),
  };
}

export function pointColumns({ positions, radii }: Centerline, like: Geometry): TableColumns {
  const [distance, steps] = [new Float64Array(radii.length), stepsIn(like)];
  for (let point = 1; point < distance.length; point++)
    distance[point] = distance[point - 1] + distanceBetween(positions, steps, point - 1, point);
  return {
    distance,
    radius: radii,
    ...unitColumn({ pixels: like, meta: like.meta }, radii.length),
    ...positionColumns(positions, like),
  };
}
