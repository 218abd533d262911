import { checkCall, finite, flag, type OptionsOf, required } from "../../core/declarations.js";
import { invalid } from "../../core/errors.js";
import type { GridLayout } from "../../core/grid.js";
import { MASK_OPTIONS, maskRule, type MaskRule } from "../../core/mask.js";
import type { CallOptions } from "../../core/options.js";
import type { ArrayIn, Elsewhere, GridIn, Host } from "../../core/places.js";
import { planSurface, SMOOTH_MESH_OPTIONS, type SurfacePlan } from "../../mesh/surface.js";

/** The first voxel's centre is the origin, and x runs along the fastest axis. Triangles face outward. */
export interface Surface<P = Host> {
  positions: P extends Elsewhere ? P["positions"] : Float32Array;
  indices: ArrayIn<P, Uint32Array>;
}

export const ISOSURFACE_OPTIONS = {
  /** The surface lies around the values above this. */
  level: required(finite()),
  invert: MASK_OPTIONS.invert,
  /** Puts caps on what the grid's frame cuts, half a voxel beyond the outermost centres. */
  closed: flag(true),
  ...SMOOTH_MESH_OPTIONS,
};

export interface IsosurfaceOptions<Out = Surface>
  extends OptionsOf<typeof ISOSURFACE_OPTIONS>, CallOptions<Out> {}

export interface IsosurfaceOperation<P> {
  /** The surface around what is above `level`, by marching cubes. Every edge has two triangles. */
  isosurface(grid: GridIn<P>, options: IsosurfaceOptions<Surface<P>>): Promise<Surface<P>>;
}

export interface IsosurfacePlan extends SurfacePlan {
  readonly level: number;
  readonly rule: MaskRule;
}

export function refuseSmoothingOpen({
  closed,
  smooth,
}: {
  closed?: unknown;
  smooth?: unknown;
}): void {
  if (closed !== false || !smooth) return;
  throw invalid(
    (name) =>
      `${name("smooth")} keeps a surface's volume, and an open surface has none: leave out that or ${name("closed")}`,
  );
}

export function planIsosurface(
  grid: GridLayout,
  options: IsosurfaceOptions<unknown>,
): IsosurfacePlan {
  const { level, invert, closed, smooth } = checkCall("isosurface", options, ISOSURFACE_OPTIONS);
  refuseSmoothingOpen({ closed, smooth });
  const rule = maskRule(grid.dtype, { threshold: level, invert });
  return { ...planSurface(grid, closed, smooth), level, rule };
}
