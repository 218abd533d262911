import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { readGrid, writeGrid } from "vicinal/node";
import { gridOf } from "../../bench/workloads.js";
import { workspace } from "../support/command.js";
import { jobFile, NEEDS_CORPUS } from "../support/corpus.js";

const IN_MM = { spacing: [2, 1, 0.5], meta: { unit: "mm" } };
/** A tube along x, whose axis has z = 4 and y = 8. The background is 5 mm from it at the least. */
const isInTube = (_, y, z) => Math.hypot(2 * (z - 4), y - 8) < 5;
const TUBE = { ...gridOf([9, 17, 100], isInTube), ...IN_MM };

test("skeleton writes a network's skeleton, branches, lines and picture", async (context) => {
  const { path, json, table } = workspace(context);
  const isRing = (x, y) => Math.abs(Math.hypot(x - 20, y - 20) - 12) < 3;
  const isTail = (x, y) => x > 32 && x < 70 && Math.abs(y - 20) < 3;
  await writeGrid(
    path("in.tif"),
    gridOf([40, 80], (x, y) => (isRing(x, y) || isTail(x, y) ? 200 : 10)),
  );
  const facts = json(
    "skeleton in.tif --threshold 100 --spacing 0.5 -o s.tif --table t.csv --lines l.swc --preview p.png",
  );
  assert.deepEqual([facts.branches, facts.junctions, facts.ends], [2, 1, 1]);
  assert.match(facts.hints.join(), /cut in 1 place, which the comments of l.swc list/);
  const [loop, tail] = table("t.csv").sort((a, b) => b.type - a.type);
  assert.deepEqual(
    [loop.type, loop.chord, tail.type, tail.min_radius, tail.to_world_y],
    [3, 0, 1, 1.5, 10],
  );
  assert.ok(Math.abs(loop.length / (12 * Math.PI) - 1) < 0.08);
  assert.equal(facts.length, loop.length + tail.length);
  const pixels = (await readGrid(path("s.tif"))).data.filter(Boolean).length;
  assert.equal(readFileSync(path("l.swc"), "utf8").match(/^\d/gm).length, pixels);
  const { shape, data } = await readGrid(path("p.png"), { channel: 0 });
  assert.deepEqual([shape, data[9 * 20 * 720 + 4 + 9 * 50 + 4 * 720]], [[360, 720], 20]);
});

test("skeleton keeps labels apart unless they are made one", async (context) => {
  const { path, json, table } = workspace(context);
  await writeGrid(
    path("in.tif"),
    gridOf([14, 60], (_, y) => (y < 2 || y > 11 ? 0 : y < 7 ? 4 : 9)),
  );
  json("skeleton in.tif --table t.csv");
  assert.deepEqual(
    table("t.csv").map((row) => [row.label, row.mean_radius]),
    [
      [4, 3],
      [9, 3],
    ],
  );
  assert.equal(json("skeleton in.tif --binary").branches, 1);
});

test("skeleton counts cavities, and names the flags that remove them", async (context) => {
  const { path, json } = workspace(context);
  await writeGrid(path("in.nii"), { ...TUBE, data: TUBE.data.with((4 * 17 + 8) * 100 + 50, 0) });
  const flawed = json("skeleton in.nii");
  assert.equal(flawed.cavities, 1);
  assert.match(flawed.hints.join(), /1 cavity.*--closing and --fill-holes/);
  const { cavities, branches, hints } = json("skeleton in.nii --fill-holes");
  assert.deepEqual([cavities, branches, hints], [0, 1, []]);
});

test("skeleton --centerline gives the length and the radii between two masks", async (context) => {
  const { path, json, table, fails } = workspace(context);
  await writeGrid(path("in.nii"), TUBE);
  for (const [name, at] of Object.entries({ a: 10, b: 90 }))
    await writeGrid(path(`${name}.nii`), { ...gridOf(TUBE.shape, (x) => x === at), ...IN_MM });
  const facts = json(
    "skeleton in.nii --centerline --from b.nii --to a.nii --table t.csv --lines l.vtk",
  );
  assert.deepEqual([facts.length, facts.medianRadius, facts.branches, facts.ends], [40, 5, 1, 2]);
  const { distance, radius, unit, z, y, x, world_x } = table("t.csv").at(-1);
  assert.deepEqual([distance, radius, unit, z, y, x, world_x], [40, 5, "mm", 4, 8, 10, 5]);
  assert.match(readFileSync(path("l.vtk"), "utf8"), /POINTS 81 double\n45 8 8\n/);
  fails("skeleton in.nii --from a.nii", 2, /--centerline/);
  fails("skeleton in.nii --centerline --prune 1", 2, /--prune/);
  fails("skeleton in.nii --lines l.obj", 2, /use .swc, .geojson or .vtk/);
});

test("skeleton of nothing gives empty files and a hint", async (context) => {
  const { path, json, table } = workspace(context);
  await writeGrid(
    path("in.tif"),
    gridOf([5, 5], () => 0),
  );
  for (const flag of ["", "--centerline"]) {
    const { branches, length, hints } = json(
      `skeleton in.tif ${flag} --table t.csv --lines l.swc --preview p.png`,
    );
    assert.deepEqual([branches, length, table("t.csv")], [0, 0, []]);
    assert.match(hints.join(), /nothing is foreground/);
  }
});

test("skeleton measures an aorta", NEEDS_CORPUS, (context) => {
  const { json, table } = workspace(context);
  const aorta = jobFile("aorta.nii.gz");
  assert.equal(json(`skeleton ${aorta}`).cavities, 5);
  const { branches, ends, length } = json(
    `skeleton ${aorta} --closing 3 --fill-holes --prune 2 --table t.csv`,
  );
  assert.deepEqual([branches, ends], [1, 2]);
  assert.ok(
    length >= 365 && length <= 400 && Math.abs(table("t.csv")[0].mean_radius / 13 - 1) < 0.03,
  );
});

test("previews show a patient's head up, and paths from top to bottom", async (context) => {
  const { path, json } = workspace(context);
  const isClub = (x, y, z) => Math.hypot(x - 10, y - 3) < (z > 20 ? 9 : 2);
  const greyRow = async (name, share) => {
    const { data, shape } = await readGrid(path(name), { channel: "gray" });
    const start = shape[1] * Math.floor(share * shape[0]);
    return data.subarray(start, start + shape[1]);
  };
  for (const upward of [1, -1]) {
    const affine = [1, 1, upward, 1].map((step, row) => [0, 0, 0, 0].with(row, step));
    const club = { ...gridOf([30, 7, 21], isClub), spacing: [1, 1, 1], meta: { affine } };
    await writeGrid(path("club.nii"), club);
    json("skeleton club.nii --preview p.png");
    const widthAt = async (share) =>
      (await greyRow("p.png", share)).filter((grey) => grey < 255).length;
    assert.equal(Math.sign((await widthAt(0.1)) - (await widthAt(0.9))), upward);
  }
  json("distance club.nii --from z-min --preview p.png");
  const [top, bottom] = [await greyRow("p.png", 0.1), await greyRow("p.png", 0.9)];
  assert.ok(top[10] > 0 && bottom[10] > top[10] + 100);
});
