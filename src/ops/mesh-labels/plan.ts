import { checkCall, type OptionsOf } from "../../core/declarations.js";
import type { TypedArray } from "../../core/dtype.js";
import type { GridLayout } from "../../core/grid.js";
import type { MeshParts } from "../../core/mesh.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn, Host } from "../../core/places.js";
import { planSurface, SMOOTH_MESH_OPTIONS, type SurfacePlan } from "../../mesh/surface.js";
import type { Surface } from "../isosurface/plan.js";

/** One mesh, whose vertices and triangles are grouped by label. `label` and the offsets are on the host. */
export interface LabelSurfaces<P = Host> extends Surface<P>, MeshParts {
  count: number;
  /** In rising order, and in the grid's type. */
  label: TypedArray;
}

export const MESH_LABELS_OPTIONS = SMOOTH_MESH_OPTIONS;

export interface MeshLabelsOptions<Out = LabelSurfaces>
  extends OptionsOf<typeof MESH_LABELS_OPTIONS>, CallOptions<Out> {}

export interface MeshLabelsOperation<P> {
  /** A closed surface around the voxels of each value but 0, halfway to their neighbours. */
  meshLabels(
    labels: GridIn<P>,
    options?: MeshLabelsOptions<LabelSurfaces<P>>,
  ): Promise<LabelSurfaces<P>>;
}

export function planMeshLabels(
  grid: GridLayout,
  options?: MeshLabelsOptions<unknown>,
): SurfacePlan {
  return planSurface(grid, true, checkCall("meshLabels", options, MESH_LABELS_OPTIONS).smooth);
}
