// The commands measure, clean and thickness, and compare for grids.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { readGrid, writeGrid } from "vicinal/node";
import { gridOf } from "../../bench/workloads.js";
import { drawn, workspace } from "../support/command.js";
import { assertNear } from "../support/files.js";

const LABELS = drawn(
  "777.....3", //
  "7.755....",
  "77755.33.",
  "......33.",
);

async function withGrids(context, grids) {
  const space = workspace(context);
  for (const name in grids) await writeGrid(space.path(name), grids[name]);
  return space;
}

const columns = (rows, ...names) => rows.map((row) => names.map((name) => row[name]));

test("measure writes shapes, neighbours, parents and several intensities", async (context) => {
  const { json, table, path } = await withGrids(context, {
    "in.tif": { ...LABELS, spacing: [2, 1], meta: { unit: "mm" } },
    "in-x.png": gridOf(LABELS.shape, (x) => x),
    "in-y.png": gridOf(LABELS.shape, (_, y) => y),
    "parents.png": gridOf(LABELS.shape, (x) => (x < 3 ? 0 : x < 4 ? 9 : x < 7 ? 4 : 6)),
  });
  const facts = json(
    "measure in.tif --table t.csv --shapes --contacts c.csv --outlines o.geojson " +
      "--intensity {name}-x.png --intensity {name}-y.png --parents parents.png",
  );
  assert.deepEqual([facts.count, facts.contacts], [3, 1]);
  assert.deepEqual(
    columns(table("t.csv"), "label", "euler", "on_border", "neighbors", "parent", "parent_share"),
    [
      [3, 2, 1, 0, 6, 0.6],
      [5, 1, 0, 1, 4, 0.5],
      [7, 0, 1, 1, 0, 0],
    ],
  );
  const { feret, intensity_x_mean, intensity_y_mean, intensity_x_deviation } = table("t.csv")[1];
  assertNear(
    [feret, intensity_x_mean, intensity_y_mean, intensity_x_deviation],
    [Math.hypot(4, 2), 3.5, 1.5, 0.5],
  );
  assert.deepEqual(columns(table("c.csv"), "a", "b", "pairs", "area", "unit"), [
    [5, 7, 2, 4, "mm"],
  ]);
  const { features } = JSON.parse(readFileSync(path("o.geojson"), "utf8"));
  assert.deepEqual(
    features.map(({ properties, geometry }) => [
      properties.label,
      geometry.type,
      geometry.coordinates.length,
    ]),
    [
      [3, "MultiPolygon", 2],
      [5, "Polygon", 1],
      [7, "Polygon", 2],
    ],
  );
});

test("measure gives the same table in chunks, and names what it leaves out", async (context) => {
  const { run, table, fails } = await withGrids(context, {
    "in.zarr": LABELS,
    "other.zarr": gridOf(LABELS.shape, (x, y) => x + y),
  });
  const command = "measure in.zarr --shapes --intensity other.zarr --parents other.zarr";
  run(`${command} --table whole.csv --contacts whole-c.csv`);
  const { stderr } = run(
    `${command} --table parts.csv --contacts parts-c.csv --chunks 2,3 --workers 1`,
  );
  assert.match(stderr, /inscribed_radius, feret, solidity/);
  assert.deepEqual(table("parts-c.csv"), table("whole-c.csv"));
  const names = Object.keys(table("parts.csv")[0]).slice(1);
  assert.ok(
    ["perimeter", "euler", "parent", "intensity_mean"].every((name) => names.includes(name)),
  );
  assertNear(...["parts.csv", "whole.csv"].map((name) => columns(table(name), ...names).flat()));
  fails("measure in.zarr --outlines o.svg --chunks 2,3", 1, /--outlines needs the whole grid/);
});

test("clean keeps values and type, and compare scores the result", async (context) => {
  const truth = { ...LABELS, data: Int16Array.from(LABELS.data, (value) => -100 * value) };
  const { json, table, path } = await withGrids(context, { "in.nii": truth });
  assert.equal(json("clean in.nii -o out.nii --fill-holes --min-size 2").changed, 2);
  const { data } = await readGrid(path("out.nii"));
  assert.deepEqual(data, truth.data.with(8, 0).with(10, -700));
  const { matched, missed, extra, f1 } = json("compare in.nii out.nii --table scores.csv");
  assert.deepEqual([matched, missed, extra, f1], [3, 0, 0, 1]);
  assertNear(columns(table("scores.csv"), "label", "dice", "hausdorff").flat(), [
    ...[-700, 16 / 17, 0],
    ...[-500, 1, 0],
    ...[-300, 8 / 9, Math.hypot(1, 2)],
  ]);
});

test("compare takes a narrow NPY for a cloud unless told, and refuses grids that do not fit", async (context) => {
  const moved = [
    [1, 0, 0, 40],
    [0, 1, 0, 0],
    [0, 0, 1, 0],
    [0, 0, 0, 1],
  ];
  const { json, fails } = await withGrids(context, {
    "narrow.npy": gridOf([5, 3], (x, y) => x + y, Float32Array),
    "a.nii": { ...LABELS, spacing: [1, 1], meta: { affine: moved.with(0, [1, 0, 0, 0]) } },
    "b.nii": { ...LABELS, spacing: [1, 1], meta: { affine: moved } },
  });
  assert.equal(json("compare narrow.npy narrow.npy").points, 5);
  assert.equal(json("compare narrow.npy narrow.npy --grid").count, 6);
  fails("compare narrow.npy narrow.npy --table t.csv", 1, /--table is for grids.*--grid/);
  fails("compare a.nii narrow.npy", 1, /narrow.npy is 5 × 3, but a.nii is 4 × 9/);
  fails("compare a.nii b.nii", 1, /b.nii has the affine .* but a.nii has/);
});

test("thickness writes the map, the distribution and a picture", async (context) => {
  const walls = gridOf([30, 20], (_, y) => (y >= 2 && y < 12) || (y >= 20 && y < 24));
  const { json, table, path } = await withGrids(context, { "in.tif": walls });
  const facts = json("thickness in.tif --spacing 0.5 -o map.tif --histogram h.csv --preview p.png");
  assertNear([facts.mean, facts.min, facts.max, facts.share], [58 / 14, 2, 5, 14 / 30]);
  assert.deepEqual(columns(table("h.csv"), "thickness", "cells"), [
    [2, 80],
    [5, 200],
  ]);
  assert.equal((await readGrid(path("map.tif"))).data[2 * 20], 5);
  const { data, shape } = await readGrid(path("p.png"), { channel: 2 });
  const barRow = data.subarray((shape[0] - 40) * shape[1], (shape[0] - 39) * shape[1]);
  assert.equal(barRow.filter((blue) => blue < 255).length, (2 * shape[1]) / 32);
});

test("label adds shapes, contacts and outlines of its own labels", async (context) => {
  const { json, table, path, fails } = await withGrids(context, { "in.png": LABELS });
  json("label in.png --table t.csv --shapes --contacts c.csv --outlines o.svg");
  assert.deepEqual(columns(table("t.csv"), "value", "euler", "neighbors"), [
    [7, 0, 1],
    [3, 1, 0],
    [5, 1, 1],
    [3, 1, 0],
  ]);
  assert.deepEqual(columns(table("c.csv"), "a", "b"), [[1, 3]]);
  assert.equal(readFileSync(path("o.svg"), "utf8").match(/<path/g).length, 4);
  fails("label in.png --shapes", 2, /--table/);
});

test("label measures each of several intensities, in memory, grown and in chunks", async (context) => {
  const { json, table } = await withGrids(context, {
    "in.zarr": drawn("11...", "....1"),
    "x.zarr": gridOf([2, 5], (x) => x),
    "y.zarr": gridOf([2, 5], (_, y) => y),
  });
  const sumsOf = (flags) => {
    json(`label in.zarr --table t.csv --intensity x.zarr --intensity y.zarr ${flags}`);
    return columns(table("t.csv"), "intensity_x_sum", "intensity_y_sum").flat();
  };
  assert.deepEqual(sumsOf(""), [1, 0, 4, 1]);
  assert.deepEqual(sumsOf("--expand 1"), [4, 2, 11, 2]);
  assert.deepEqual(sumsOf("--chunks 2,3 --workers 1 -o out.zarr"), [1, 0, 4, 1]);
});

test("label hints at clean where it renumbers labels", async (context) => {
  const { run } = await withGrids(context, { "in.png": LABELS, "mask.png": drawn("11.11") });
  assert.match(run("label in.png --min-size 2 -o a.png").stderr, /anew: vicinal clean/);
  for (const harmless of [
    "in.png",
    "in.png --fill-holes",
    "in.png --threshold 0 -o b.png",
    "mask.png -o c.png",
  ]) {
    assert.equal(run(`label ${harmless}`).stderr, "");
  }
});
