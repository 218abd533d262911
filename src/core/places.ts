// Where an operation's data lies. Each operation states its signature once, for any place.
import type { Coordinates, Points } from "./cloud.js";
import type { TypedArray } from "./dtype.js";
import type { Grid } from "./grid.js";
import type { Mesh } from "./mesh.js";

/** Typed arrays in the program's own memory, which every engine takes. */
export type Host = "host";

/** The types that stand for grids, arrays, clouds and trees somewhere else, such as on a GPU. */
export interface Elsewhere {
  grid: unknown;
  array: unknown;
  points: unknown;
  positions: unknown;
  tree: unknown;
  mesh: unknown;
  meshTree: unknown;
}

export type GridIn<P, T extends TypedArray = TypedArray> = P extends Elsewhere
  ? P["grid"]
  : Grid<T>;
export type ArrayIn<P, T extends TypedArray> = P extends Elsewhere ? P["array"] : T;
export type PointsIn<P> = P extends Elsewhere ? P["points"] : Points;
export type MeshIn<P> = P extends Elsewhere ? P["mesh"] : Mesh;
export type PositionsIn<P> = P extends Elsewhere ? P["positions"] : Coordinates;
/** A further input, which may lie on the host wherever the main one is. */
export type OtherGridIn<P> = GridIn<P> | Grid;
