// Results as the columns of a CSV file, named by axis.
import { checkCloud, type Points } from "../core/cloud.js";
import { invalid, show } from "../core/errors.js";
import type { Clusters } from "../core/cloud.js";
import { checkFlag, checkKeys } from "../core/options.js";
import type { RegionTable, ShapeColumns } from "../core/table.js";
import { strided } from "./cloud/columns.js";
import { clusterTotals } from "../cpu/clusters.js";
import { placementOf } from "./grid/placement.js";
import type { GridMeta, TableColumns } from "./types.js";
import { uprightBoxes } from "./survey/upright-boxes.js";

function column(count: number, valueAt: (row: number) => number): Float64Array {
  const values = new Float64Array(count);
  for (let row = 0; row < count; row++) values[row] = valueAt(row);
  return values;
}

function shapeColumns(shapes: Partial<ShapeColumns>, rank: number): TableColumns {
  const { surface, roundness, axes, euler, inscribedRadius, onBorder, feret, solidity } = shapes;
  const { openSurface, directions, equivalentDiameter } = shapes;
  const names = rank === 2 ? ["major", "minor"] : ["major", "middle", "minor"];
  const lengths = names.map((name, i) => [`axis_${name}`, axes && strided(axes, i, rank)]);
  const vectors = names.flatMap((name, i) =>
    [..."zyx"]
      .slice(-rank)
      .map((axis, j) => [
        `direction_${name}_${axis}`,
        directions && strided(directions, i * rank + j, rank * rank),
      ]),
  );
  const all = {
    [rank === 2 ? "perimeter" : "surface"]: surface,
    roundness,
    ...Object.fromEntries(lengths),
    euler,
    // Distances are float32, and would be written with digits that they do not have.
    inscribed_radius: inscribedRadius && new Float32Array(inscribedRadius),
    on_border: onBorder,
    feret,
    solidity,
    [rank === 2 ? "open_perimeter" : "open_surface"]: openSurface,
    equivalent_diameter: equivalentDiameter,
    ...Object.fromEntries(vectors),
  };
  return Object.fromEntries(Object.entries(all).filter(([, values]) => values)) as TableColumns;
}

/** One column an axis, with physical positions where `grid`, which was measured, has a geometry. */
export function regionColumns(
  table: Omit<RegionTable, "shapes"> & { shapes?: Partial<ShapeColumns> },
  grid: { shape: readonly number[]; spacing?: readonly number[]; meta?: Partial<GridMeta> },
): TableColumns {
  if (!grid?.shape || table?.centroid?.length !== table?.count * grid.shape.length) {
    throw invalid(
      `the table is not one of a grid of shape ${show(grid?.shape)}: ` +
        "pass a result of regions or measure, and then its grid",
    );
  }
  const { shape, spacing, meta = {} } = grid;
  const { count, label, value, size, volume, centroid, covariance, intensity } = table;
  const axes = [..."zyx"].slice(-shape.length);
  const rank = axes.length;
  const columns: TableColumns = { label, value, size, volume };
  if (spacing && meta.unit) columns.unit = Array<string>(count).fill(meta.unit);
  const positions = { centroid, box_min: table.boxMin, box_max: table.boxMax };
  for (const [name, values] of Object.entries(positions)) {
    axes.forEach((axis, i) => {
      columns[`${name}_${axis}`] = strided(values, i, rank);
      if (spacing) columns[`${name}_${axis}_physical`] = strided(values, i, rank, spacing[i]);
    });
  }
  meta.affine?.slice(0, 3).forEach((weights, i) => {
    columns[`world_${"xyz"[i]}`] = column(count, (row) =>
      axes.reduce(
        (sum, _, j) => sum + weights[rank - 1 - j] * centroid[row * rank + j],
        weights[3],
      ),
    );
  });
  for (let i = 0; i < rank; i++) {
    for (let j = i; j < rank; j++) {
      columns[`covariance_${axes[i]}${axes[j]}`] = strided(covariance, i * rank + j, rank * rank);
    }
  }
  if (table.shapes) Object.assign(columns, shapeColumns(table.shapes, rank));
  for (const [name, values] of Object.entries(intensity ?? {}))
    columns[`intensity_${name}`] = values;
  const { tiepoints, pixelScale, transformation } = meta.tiff?.geoTags ?? {};
  const isMap = rank === 2 && !meta.affine && (transformation ?? (tiepoints && pixelScale));
  (isMap ? placementOf(meta) : []).forEach(([x, y, at], i) => {
    const valueAt = (row: number): number => x * centroid[2 * row + 1] + y * centroid[2 * row] + at;
    columns[`world_${"xy"[i]}`] = column(count, valueAt);
  });
  return columns;
}

export interface ClusterColumnsOptions {
  /** Adds each cluster's upright box of least area: its centre, length, width, height and yaw. */
  boxes?: boolean;
}

/** The size, centroid and box of each cluster of `points`. */
export function clusterColumns(
  clusters: Clusters,
  points: Points,
  options?: ClusterColumnsOptions,
): TableColumns {
  const cloud = checkCloud(points);
  const { dimensions } = cloud;
  const hasBoxes = checkFlag("boxes", checkKeys("clusterColumns", options, ["boxes"]).boxes);
  const { sizes: size, totals } = clusterTotals(clusters, cloud);
  const { count } = clusters;
  const perAxis = [0, 1, 2].slice(0, dimensions).map((axis) => {
    const [sum, min, max] = [0, 1, 2].map((part) =>
      strided(totals, 3 * axis + part, 3 * dimensions),
    );
    return { centroid: sum.map((total, row) => total / size[row]), box_min: min, box_max: max };
  });
  const named = (["centroid", "box_min", "box_max"] as const).flatMap((name) =>
    perAxis.map((values, axis) => [`${name}_${"xyz"[axis]}`, values[name]]),
  );
  const columns = { label: column(count, (row) => row + 1), size, ...Object.fromEntries(named) };
  if (!hasBoxes) return columns;
  const { x, y, length, width, yaw } = uprightBoxes(clusters, points);
  if (dimensions === 2) return { ...columns, center_x: x, center_y: y, length, width, yaw };
  const { box_min: bottom, box_max: top } = perAxis[2];
  const z = column(count, (row) => (bottom[row] + top[row]) / 2);
  const height = column(count, (row) => top[row] - bottom[row]);
  return { ...columns, center_x: x, center_y: y, center_z: z, length, width, height, yaw };
}
