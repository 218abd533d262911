import assert from "node:assert/strict";
import { test } from "node:test";
import { cluster, regions } from "vicinal";
import { clusterColumns, regionColumns } from "vicinal/io";

const firstRow = (columns) =>
  Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values[0]]));

test("a region table gets one column an axis, and refuses another grid", async () => {
  const grid = { data: Uint8Array.of(0, 0, 0, 0, 1, 1), shape: [2, 3], spacing: [4, 2] };
  const table = await regions(grid);
  const row = firstRow(regionColumns(table, grid));
  assert.deepEqual(
    [row.volume, row.centroid_y, row.centroid_x, row.centroid_x_physical, row.box_max_x],
    [16, 1, 1.5, 3, 2],
  );
  assert.throws(() => regionColumns(table, { shape: [1, 2, 3] }), { code: "invalid-input" });
});

test("clusters are measured in the points' own stride and dimensions", async () => {
  const points = { positions: Float32Array.of(1, 2, 9, 9, 2, 2, 7, 7), stride: 4, dimensions: 2 };
  const clusters = await cluster(points, { radius: 1 });
  assert.deepEqual(firstRow(clusterColumns(clusters, points)), {
    ...{ label: 1, size: 2, centroid_x: 1.5, centroid_y: 2 },
    ...{ box_min_x: 1, box_min_y: 2, box_max_x: 2, box_max_y: 2 },
  });
  assert.throws(() => clusterColumns(clusters, new Float32Array(9)), { code: "invalid-input" });
});
