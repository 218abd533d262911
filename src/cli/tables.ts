// Results as the columns of a CSV file, named by axis.
import type { Clusters, RegionTable } from "vicinal";
import type { GridFile, TableColumns } from "vicinal/io";

function column(count: number, valueAt: (row: number) => number): Float64Array {
  const values = new Float64Array(count);
  for (let row = 0; row < count; row++) values[row] = valueAt(row);
  return values;
}

export function regionColumns(
  table: RegionTable,
  { shape, spacing, meta }: GridFile,
): TableColumns {
  const { count, label, value, size, volume, centroid, covariance, intensity } = table;
  const axes = [..."zyx"].slice(-shape.length);
  const rank = axes.length;
  const columns: TableColumns = { label, value, size, volume };
  if (spacing && meta.unit) columns.unit = Array<string>(count).fill(meta.unit);
  const positions = { centroid, box_min: table.boxMin, box_max: table.boxMax };
  for (const [name, values] of Object.entries(positions)) {
    axes.forEach((axis, i) => {
      const cells = column(count, (row) => values[row * rank + i]);
      columns[`${name}_${axis}`] = cells;
      if (spacing) columns[`${name}_${axis}_physical`] = cells.map((at) => at * spacing[i]);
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
      const valueAt = (row: number): number => covariance[(row * rank + i) * rank + j];
      columns[`covariance_${axes[i]}${axes[j]}`] = column(count, valueAt);
    }
  }
  for (const [name, values] of Object.entries(intensity ?? {}))
    columns[`intensity_${name}`] = values;
  return columns;
}

export function clusterColumns(
  { labels, count }: Clusters,
  positions: Float32Array | Float64Array,
): TableColumns {
  const size = new Float64Array(count);
  for (const label of labels) if (label > 0) size[label - 1]++;
  const perAxis = [0, 1, 2].map((axis) => {
    const sum = new Float64Array(count);
    const [min, max] = [Infinity, -Infinity].map((far) => new Float64Array(count).fill(far));
    labels.forEach((label, point) => {
      if (label === 0) return;
      const at = positions[3 * point + axis];
      sum[label - 1] += at;
      min[label - 1] = Math.min(min[label - 1], at);
      max[label - 1] = Math.max(max[label - 1], at);
    });
    return { centroid: sum.map((total, row) => total / size[row]), box_min: min, box_max: max };
  });
  const named = (["centroid", "box_min", "box_max"] as const).flatMap((name) =>
    perAxis.map((values, axis) => [`${name}_${"xyz"[axis]}`, values[name]]),
  );
  return { label: column(count, (row) => row + 1), size, ...Object.fromEntries(named) };
}

/** Gives all tables the same columns, with empty cells where one has no such column. */
export function* mergeTables(tables: readonly TableColumns[]): Generator<TableColumns> {
  const widestFirst = tables.map((table) => Object.keys(table)).sort((a, b) => b.length - a.length);
  const names = [...new Set(widestFirst.flat())];
  for (const table of tables) {
    const empty = Array<string>(table.file.length).fill("");
    yield Object.fromEntries(names.map((name) => [name, table[name] ?? empty]));
  }
}
