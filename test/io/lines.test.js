import assert from "node:assert/strict";
import { test } from "node:test";
import { branches, centerline } from "vicinal";
import { encodeLines } from "vicinal/io";
import { assertRefused } from "../support/checks.js";
import { drawn } from "../support/command.js";

/** A loop with a tail, and a line by itself. */
const LASSO = drawn(
  ".11.....2", //
  "1..111..2",
  ".11.....2",
);
const LINE = { data: Uint8Array.of(1, 1, 1), shape: [3, 1, 1], spacing: [2, 1, 1] };

async function textOf(lines, format, like) {
  return new TextDecoder().decode(await encodeLines(lines, { format, like }));
}

test("SWC has each pixel once, parents first, and says where a loop is cut", async () => {
  const lines = (await textOf(await branches(LASSO, { radii: LASSO }), "swc", LASSO))
    .trim()
    .split("\n");
  const nodes = lines.filter((line) => line[0] !== "#").map((line) => line.split(" ").map(Number));
  const touch = (a, b) => Math.max(Math.abs(a[2] - b[2]), Math.abs(a[3] - b[3])) === 1;
  assert.deepEqual(
    nodes.map(([, , x, y]) => 9 * y + x).sort((a, b) => a - b),
    [...LASSO.data.keys()].filter((pixel) => LASSO.data[pixel]),
  );
  for (const [at, node] of nodes.entries()) {
    const [id, , x, y, , radius, parent] = node;
    assert.deepEqual([id, radius], [at + 1, LASSO.data[9 * y + x]]);
    assert.ok(parent === -1 || (parent < id && touch(node, nodes[parent - 1])));
  }
  assert.equal(nodes.filter((node) => node[6] === -1).length, 2);
  const cuts = lines.flatMap((line) => [
    ...line.matchAll(/cut between nodes (\d+) and (\d+), at (.*)/g),
  ]);
  assert.equal(cuts.length, 1);
  const [a, b] = [1, 2].map((group) => nodes[cuts[0][group] - 1]);
  assert.ok(touch(a, b) && a[6] !== b[0] && b[6] !== a[0]);
  assert.equal(cuts[0][3], a.slice(2, 5).join(" "));
});

test("GeoJSON keeps a loop closed, and lies where a map does", async () => {
  const geoTags = { pixelScale: [2, 2, 0], tiepoints: [0, 0, 0, 100, 50, 0] };
  const map = { ...LASSO, spacing: [2, 2], meta: { tiff: { geoTags } } };
  const { features } = JSON.parse(await textOf(await branches(map), "geojson", map));
  assert.deepEqual(features[0].properties, {
    branch: 1,
    label: 2,
    component: 2,
    type: 0,
    length: 4,
  });
  assert.deepEqual(features[0].geometry.coordinates.flat(), [117, 49, 117, 47, 117, 45]);
  const { coordinates } = features.find(({ properties }) => properties.type === 3).geometry;
  assert.deepEqual([coordinates.length, coordinates.at(-1)], [7, coordinates[0]]);
});

test("VTK has the points by the affine, or by the origin and the spacing", async () => {
  const lines = await branches(LINE, {
    radii: { ...LINE, data: Float32Array.of(0.1, 2, Infinity) },
  });
  const affine = [
    [0, 0, -2, 10],
    [1, 0, 0, 20],
    [0, 1, 0, 30],
    [0, 0, 0, 1],
  ];
  const text = await textOf(lines, "vtk", {
    ...LINE,
    meta: { format: "nifti", affine, unit: "mm" },
  });
  assert.deepEqual(text.split("\n"), [
    ...[
      "# vtk DataFile Version 3.0",
      "Lines by vicinal, in mm. SPACE=RAS",
      "ASCII",
      "DATASET POLYDATA",
    ],
    ...["POINTS 3 double", "10 20 30", "8 20 30", "6 20 30", "LINES 1 4", "3 0 1 2"],
    ...["POINT_DATA 3", "SCALARS radius float 1", "LOOKUP_TABLE default", "0.1", "2", "0", ""],
  ]);
  assert.match(
    await textOf(lines, "vtk", { ...LINE, meta: { origin: [5, 6, 7] } }),
    /\n7 6 5\n7 6 7\n7 6 9\n/,
  );
});

test("a line of one point, and none at all, can be written", async () => {
  const [dot, nothing] = [drawn("..", ".1"), drawn("..")];
  const { features } = JSON.parse(await textOf(await centerline(dot), "geojson", dot));
  assert.deepEqual(features[0].geometry, { type: "Point", coordinates: [1, 1] });
  assert.match(await textOf(await centerline(dot), "swc", dot), /\n1 0 1 1 0 1 -1\n$/);
  assert.deepEqual(
    JSON.parse(await textOf(await centerline(nothing), "geojson", nothing)).features,
    [],
  );
});

test("lines need a known format and their own grid", async () => {
  const lines = await branches(LINE);
  await assert.rejects(textOf(lines, "obj", LINE), /use .swc, .geojson or .vtk/);
  await assertRefused(() => textOf(lines, "swc"), "invalid-input", /pass it as like/);
  await assertRefused(() => textOf(lines, "swc", LASSO), "invalid-input", /their own grid/);
  await assertRefused(() => textOf(LINE, "swc", LINE), "invalid-input", /result of branches/);
});
