// A command that fails leaves the folder as it was, and no command replaces what may be an input.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { readGrid, writeGrid } from "vicinal/node";
import { drawn, workspace } from "../support/command.js";

test("an output that is refused takes the others with it", async (context) => {
  const { fails, files, path, run } = workspace(context);
  // Without a site every nearest index is -1, which PNG cannot hold.
  await writeGrid(path("full.npy"), drawn("11"));
  await writeGrid(path("good.npy"), drawn("1."));
  for (const name of ["old.tif", "old.zarr"]) await writeGrid(path(name), drawn("7"));
  const before = files();
  for (const output of ["old.tif", "old.zarr", "new.tif"]) {
    fails(`distance full.npy -o ${output} --nearest n.png`, 1, /PNG holds whole numbers/);
  }
  assert.deepEqual(files(), before);
  for (const name of ["old.tif", "old.zarr"]) {
    assert.deepEqual([...(await readGrid(path(name))).data], [7]);
  }

  const { stdout } = run("distance full.npy good.npy -o {name}.tif --nearest {name}.png --json");
  const lines = stdout.trim().split("\n");
  assert.deepEqual(
    lines.map((line) => JSON.parse(line).outputs),
    [[], ["good.tif", "good.png"]],
  );
  assert.deepEqual(files(), [...before, "good.png", "good.tif"].sort());
});

test("an output that cannot be written is refused before the work", async (context) => {
  const { fails, files, path } = workspace(context);
  for (const name of ["folder.csv", "mine.zarr"]) mkdirSync(path(name));
  writeFileSync(path("mine.zarr/notes.txt"), "mine");
  writeFileSync(path("kept.png"), "mine", { mode: 0o444 });
  await writeGrid(path("volume.npy"), { ...drawn("11"), shape: [2, 1, 1] });
  const before = files();
  // The work would fail in another way: the inputs are missing, or do not suit connectivity 4.
  fails("label gone.tif -o a.tif --table folder.csv", 1, /folder.csv is not a plain file/);
  fails("label a.npy b.npy --table folder.csv", 1, /^error: folder.csv is not a plain file.*\n$/);
  fails("label gone.tif --preview kept.png", 1, /kept.png is read-only/);
  fails("distance gone.tif -o a.tif --nearest mine.zarr", 1, /other than an earlier result/);
  fails("label volume.npy -o a.png --connectivity 4", 1, /a.png would hold one image/);
  fails("cluster gone.ply --radius 1 -o a.pts", 2, /cannot write a.pts: use \.ply/);
  assert.deepEqual(files(), before);
});

test("a forgotten name before *.tif does not make an input the output", async (context) => {
  const { fails, json, path } = workspace(context);
  const names = ["a.png", "b.png", "c.png", "a.csv", "b.csv", "c.csv"];
  for (const name of names.slice(0, 3)) await writeGrid(path(name), drawn("7.7"));
  for (const name of names.slice(3)) writeFileSync(path(name), "x,y,z\n1,2,3\n");
  const contents = () => names.map((name) => readFileSync(path(name)));
  const before = contents();
  for (const command of [
    "label -o a.png b.png",
    "label -qo a.png b.png c.png",
    "label --preview a.png b.png --threshold 1",
    "cluster --radius 1 --table a.csv b.csv c.csv",
    "compare -o a.csv b.csv c.csv",
  ]) {
    fails(command, 2, /a\.\w+ exists, and may be an input/);
  }
  assert.deepEqual(contents(), before);

  assert.deepEqual(json("label -o out.png a.png").outputs, ["out.png"]);
  for (const again of ["a.png -o out.png", "-o out.png --threshold 1 a.png"]) {
    assert.deepEqual(json(`label ${again}`).outputs, ["out.png"]);
  }
  writeFileSync(path("out.tif"), "old");
  assert.deepEqual(json("label -o out.tif a.png").outputs, ["out.tif"]);
});
