import assert from "node:assert/strict";
import { copyFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readGrid, writeGrid } from "vicinal/node";
import { drawn, workspace } from "../support/command.js";
import { assertNear, FIXTURES } from "../support/files.js";

const SHAPES = drawn(
  "9........", //
  ".9..555..",
  "....5.5..",
  "....555.7",
  ".........",
);

async function withShapes(context, grid = SHAPES, name = "in.png") {
  const space = workspace(context);
  await writeGrid(space.path(name), grid);
  const cells = async (file, options) =>
    Array.from((await readGrid(space.path(file), options)).data, Number);
  return { ...space, cells };
}

test("label writes labels, a table and a preview", async (context) => {
  const { json, table, cells } = await withShapes(context);
  const facts = json(
    "label in.png -o out.tif --table out.csv --preview view.png --intensity in.png",
  );
  assert.deepEqual([facts.backend, facts.shape, facts.count], ["cpu", [5, 9], 3]);
  assert.ok(facts.seconds > 0);
  const labels = await cells("out.tif");
  assert.deepEqual(
    labels,
    [...SHAPES.data].map((value) => ({ 9: 1, 5: 2, 7: 3 })[value] ?? 0),
  );
  const ring = table("out.csv")[1];
  assert.deepEqual(
    [
      ring.file,
      ring.label,
      ring.value,
      ring.size,
      ring.centroid_y,
      ring.centroid_x,
      ring.box_max_x,
    ],
    ["in.png", 2, 5, 8, 2, 5, 6],
  );
  assert.deepEqual([ring.covariance_xx, ring.intensity_sum], [0.75, 40]);
  const greens = await cells("view.png", { channel: 1 });
  assert.equal(new Set(labels.map((label, i) => `${label} ${greens[i]}`)).size, 4);
  assert.equal(new Set(greens).size, 4);
});

test("each flag of label changes the components as it says", async (context) => {
  const { json, table } = await withShapes(context);
  const sizes = {
    "--connectivity 4": [1, 1, 8, 1],
    "--threshold 5": [2, 1],
    "--threshold otsu": [2, 8, 1],
    "--range -3:7 --invert": [2],
    "--range 5:": [2, 8, 1],
    "--background 5 --connectivity 4": [1, 33, 1, 1, 1],
    "--min-size 2": [2, 8],
    "--fill-holes": [2, 9, 1],
    "--clear-border": [8],
    "--invert --connectivity 4 --clear-border": [1],
    "--threshold -1 --clear-border": [],
    "--keep-largest 2": [2, 8],
    "--threshold 6 --dilate 1 --periodic-axes y": [7, 4],
    "--opening 1": [],
    "--erode 1": [],
    "--range 5:5 --closing 1": [11],
    "--min-size 8 --expand 1": [21],
  };
  for (const [flags, expected] of Object.entries(sizes)) {
    const { count } = json(`label in.png --table out.csv ${flags}`);
    assert.deepEqual(
      [count, table("out.csv").map((row) => row.size)],
      [expected.length, expected],
      flags,
    );
  }
  assert.equal(table("out.csv")[0].value, 5, "a region keeps its value when it is expanded");
});

test("--raw holds for an input that is its own intensity", async (context) => {
  const stored = { ...SHAPES, meta: { raw: true, scale: 10, intercept: 0 } };
  const { json, table } = await withShapes(context, stored, "in.nii");
  json("label in.nii --raw --intensity in.nii --table out.csv");
  assert.equal(table("out.csv")[0].intensity_max, 9);
});

test("tables are in physical units, and results lie on top of their input", async (context) => {
  const affine = [
    [0, -2, 0, 10],
    [0.5, 0, 0, -20],
    [0, 0, 3, 30],
    [0, 0, 0, 1],
  ];
  const volume = {
    ...SHAPES,
    shape: [1, 5, 9],
    spacing: [3, 2, 0.5],
    meta: { affine, unit: "mm" },
  };
  const { json, table, path, cells } = await withShapes(context, volume, "in.nii.gz");
  json("label in.nii.gz -o labels.nrrd --table out.csv");
  const ring = table("out.csv")[1];
  assert.deepEqual(
    [ring.volume, ring.unit, ring.centroid_x, ring.centroid_x_physical, ring.centroid_y_physical],
    [24, "mm", 5, 2.5, 4],
  );
  assert.deepEqual([ring.world_x, ring.world_y, ring.world_z], [6, -17.5, 30]);
  assert.equal(json("distance in.nii.gz -o distance.nii").max, 1);
  assert.equal((await cells("distance.nii"))[0], 0.5);
  assert.equal(json("distance in.nii.gz -o spaced.nii --spacing 1,1,7").max, 2);
  for (const name of ["labels.nrrd", "distance.nii"]) {
    assertNear((await readGrid(path(name))).meta.affine, affine);
  }
  const spaced = await readGrid(path("spaced.nii"));
  assert.deepEqual(spaced.spacing, [1, 1, 7]);
  assertNear(spaced.meta.affine, [
    [0, -1, 0, 10],
    [7, 0, 0, -20],
    [0, 0, 1, 30],
    [0, 0, 0, 1],
  ]);
});

test("distance gives each kind of transform", async (context) => {
  const { json, cells, fails } = await withShapes(context, drawn(".11122"));
  const results = {
    "": [0, 1, 2, 3, 4, 5],
    "--squared": [0, 1, 4, 9, 16, 25],
    "--signed": [1, -1, -2, -3, -4, -5],
    "--multi-label": [0, 1, 2, 1, 1, 2],
    "--sites 2:2": [4, 3, 2, 1, 0, 0],
    "--threshold 1 --invert": [4, 3, 2, 1, 0, 0],
    "--spacing 1,0.5": [0, 0.5, 1, 1.5, 2, 2.5],
    "--periodic": [0, 1, 2, 3, 2, 1],
    "--border --spacing 9,1": [0, 1, 2, 3, 2, 1],
  };
  for (const [flags, expected] of Object.entries(results)) {
    json(`distance in.png -o out.npy ${flags}`);
    assert.deepEqual(await cells("out.npy"), expected, flags);
  }
  json("distance in.png -o out.npy --sites 1:1 --nearest nearest.tif --preview view.png");
  assert.deepEqual(await cells("nearest.tif"), [1, 1, 2, 3, 3, 3]);
  const greens = await cells("view.png", { channel: 1 });
  assert.ok(greens[1] < greens[4] && greens[4] < greens[5]);
  assert.equal(json("distance in.png -o out.npy --sites 7:7").max, "Infinity");
  fails("distance in.png -o out.png --spacing 1,0.5", 1, /PNG holds whole numbers.*\.tif/);
  fails("distance in.png -o out.npy --spacing 1,1,1", 1, /--spacing .* give Y,X/);
});

test("labels never wrap", async (context) => {
  const data = Uint8Array.from({ length: 401 * 401 }, (_, i) => i % 2);
  const { fails, files } = await withShapes(context, { data, shape: [401, 401] });
  fails("label in.png --connectivity 4 -o out.png", 1, /has 65536: use \.tif/);
  assert.deepEqual(files(), ["in.png"]);
});

test("a photograph without a threshold is refused, and a label image is not", async (context) => {
  const data = Uint8Array.from({ length: 1600 }, (_, i) => (i * i) % 251);
  const { fails, run, path } = await withShapes(context, { data, shape: [40, 40] });
  await writeGrid(path("labels.png"), { data: data.map((_, i) => i / 20), shape: [40, 40] });
  fails("label in.png", 1, /photograph.*--threshold otsu.*--background 0/);
  for (const quiet of ["in.png --threshold otsu", "in.png --background 0", "labels.png"]) {
    assert.equal(run(`label ${quiet}`).stderr, "");
  }
});

test("channels and frames must be chosen, except to describe a file", (context) => {
  const { json, fails, path } = workspace(context);
  copyFileSync(join(FIXTURES, "imagej.tif"), path("in.tif"));
  fails("label in.tif", 1, /2 time points.*--frame 0 to 1/);
  fails("label in.tif --frame 1", 1, /2 channels.*--channel 0 to 1/);
  assert.deepEqual(json("label in.tif --frame 1 --channel 0 --threshold 0").shape, [3, 4, 5]);
  const { kind, shape, channels, frames, dtype, spacing, unit } = json("info in.tif");
  assert.deepEqual(
    [kind, shape, channels, frames, dtype, spacing, unit],
    ["grid", [3, 4, 5], 2, 2, "uint16", [2.5, 0.5, 0.25], "µm"],
  );
});

test("a folder is one volume, and its slices are not overwritten", async (context) => {
  const { json, path, fails } = workspace(context);
  mkdirSync(path("stack"));
  for (const z of [1, 2, 10]) await writeGrid(path(`stack/${z}.tif`), drawn(z === 2 ? ".." : "1."));
  const { shape, count } = json("label stack --preview view.png");
  assert.deepEqual([shape, count], [[3, 1, 2], 2]);
  fails("label stack -o stack/2.tif", 2, /2.tif is an input/);
});

test("an intensity file has flags of its own for its channel and time point", async (context) => {
  const { json, fails, path, table } = workspace(context);
  copyFileSync(join(FIXTURES, "imagej.tif"), path("series.tif"));
  await writeGrid(path("all.npy"), { data: new Uint8Array(60).fill(1), shape: [3, 4, 5] });
  const command = "label all.npy --table out.csv --intensity series.tif";
  fails(command, 1, /series.tif: .*--intensity-frame 0 to 1/);
  fails(`${command} --intensity-frame 1`, 1, /series.tif: .*--intensity-channel 0 to 1/);
  json(`${command} --intensity-frame 1 --intensity-channel 0`);
  const { data } = await readGrid(path("series.tif"), { frame: 1, channel: 0 });
  assert.equal(
    table("out.csv")[0].intensity_sum,
    data.reduce((a, b) => a + b),
  );
  json(
    "label series.tif --frame 1 --channel 0 --threshold -1 --intensity ./series.tif --table own.csv",
  );
  assert.equal(table("own.csv")[0].intensity_sum, table("out.csv")[0].intensity_sum);
});

test("a volume of one slice is told how to have an inside", async (context) => {
  const { fails, json, path } = workspace(context);
  await writeGrid(path("in.nii"), { ...drawn("...", ".1.", "..."), shape: [1, 3, 3] });
  fails("label in.nii --clear-border", 1, /one voxel thick.*--axes yx /);
  assert.equal(json("label in.nii --clear-border --axes yx").count, 1);
});
