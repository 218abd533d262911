// What the command line says and does about the files that it is given.
import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readCloud, writeCloud, writeGrid } from "vicinal/node";
import { dicomOf } from "../io/writers/dicom.js";
import { drawn, workspace } from "../support/command.js";
import { FIXTURES } from "../support/files.js";

const DEGREES = 'GEOGCS["WGS 84",UNIT["degree",0.01745]]';
const FEET = `PROJCS["Oregon",${DEGREES},UNIT["foot",0.3048]]`;
/** Three points in a row, and one apart. */
const positions = Float64Array.of(0, 0, 0, 2, 0, 0, 4, 0, 0, 50, 0, 0).map((at) => at + 5e5);

test("a folder of several DICOM series asks for one", (context) => {
  const { fails, json, path } = workspace(context);
  mkdirSync(path("scan"));
  for (const series of [1, 2]) {
    const elements = { rows: 1, columns: 3, seriesNumber: series, seriesId: `2.25.${series}` };
    writeFileSync(path(`scan/IM${series}`), dicomOf(Uint8Array.of(1, 0, series - 1), elements));
  }
  fails("label scan", 1, /2 series.*--series 0 /);
  assert.equal(json("label scan --series 1 -o out.mha").count, 2);
});

test("an intensity that lies elsewhere is refused, and one that is flipped is turned", async (context) => {
  const { fails, json, run, path, table } = workspace(context);
  const save = (name, first) => {
    const affine = [first, [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]];
    const grid = { ...drawn("1..", "..."), shape: [2, 1, 3], spacing: [1, 1, 1] };
    return writeGrid(path(name), { ...grid, meta: { affine } });
  };
  await save("mask.nii", [1, 0, 0, 0]);
  await save("rounded.nii", [1, 0, 0, 0.01]);
  await save("flipped.nii", [-1, 0, 0, 2]);
  await save("moved.nii", [1, 0, 0, 40]);
  const command = "label mask.nii --table out.csv --intensity";
  const sumWith = (flags) => (json(`${command} ${flags}`), table("out.csv")[0].intensity_sum);
  assert.deepEqual([sumWith("flipped.nii"), sumWith("moved.nii --ignore-placement")], [0, 1]);
  for (const other of [
    `${command} moved.nii`,
    "label mask.nii --seeds moved.nii",
    "distance mask.nii --from moved.nii -o d.nii",
    "label mask.nii --inside moved.nii",
  ]) {
    fails(
      other,
      1,
      /moved.nii has the affine 1 0 0 40 .* mask.nii has 1 0 0 0 .*--ignore-placement/,
    );
  }
  assert.equal(run(`${command} rounded.nii`).stderr, "");
  await writeGrid(path("fine.tif"), { ...drawn("1."), spacing: [0.5, 0.5] });
  await writeGrid(path("coarse.tif"), { ...drawn("1."), spacing: [2, 2] });
  fails(
    "label fine.tif --table out.csv --intensity coarse.tif",
    1,
    /2 × 2, but fine.tif has 0.5 × 0.5/,
  );
});

test("inputs are paired by a part of their names, and each has a row in the summary", async (context) => {
  const { fails, path, table } = workspace(context);
  await writeGrid(path("a_D_D.tif"), drawn("1.1"));
  await writeGrid(path("a_D_F.tif"), drawn("789"));
  await writeGrid(path("b_D.tif"), drawn("..."));
  await writeGrid(path("b_F.tif"), drawn("123"));
  const flags = "--intensity {name/_D/_F}.tif --table all.csv --summary each.csv";
  fails(`label a_D_D.tif b_D.tif gone_D.tif ${flags}`, 1, /gone_D.tif/);
  assert.deepEqual(
    table("all.csv").map((row) => row.intensity_sum),
    [7, 9],
  );
  assert.deepEqual(
    table("each.csv").map(({ file, shape, count, error }) => [file, shape, count, !!error]),
    [
      ["a_D_D.tif", "1 3", 2, false],
      ["b_D.tif", "1 3", 0, false],
      ["gone_D.tif", null, null, true],
    ],
  );
  fails(`label b_F.tif ${flags}`, 2, /b_F.tif has no "_D"/);
});

test("a header's own names can be the coordinates", async (context) => {
  const { fails, json, path } = workspace(context);
  writeFileSync(path("in.csv"), "nr,p,q,r\n7,1,2,3\n");
  fails("info in.csv", 1, /--coordinates NAME/);
  json("cluster in.csv --coordinates p,q,r --radius 1 -o out.ply");
  const { positions, attributes } = await readCloud(path("out.ply"));
  assert.deepEqual([[...positions], [...attributes.nr]], [[1, 2, 3], [7]]);
});

test("a survey is described, and its CRS, its unit and its ground are told", async (context) => {
  const { json, run, path } = workspace(context);
  const attributes = { classification: Uint8Array.of(2, 2, 2, 6) };
  await writeCloud(path("feet.las"), { positions, attributes, meta: { crs: FEET } });
  await writeCloud(path("degrees.las"), { positions, meta: { crs: DEGREES } });
  const { classes, spacing, unit, crs } = json("info feet.las");
  assert.deepEqual([classes, spacing, unit, crs], [{ 2: 3, 6: 1 }, 2, "ft", FEET]);
  assert.match(run("info feet.las").stdout, /crs +Oregon\n/);
  assert.match(run("compare feet.las degrees.las").stderr, /in WGS 84, but feet.las is in Oregon/);
  assert.match(run("normals degrees.las -o out.las").stderr, /are degrees .*--crs-units/);
  assert.match(run("cluster feet.las --radius 2").stderr, /one cluster has 75%.*ground/);
  assert.match(
    run("cluster feet.las --radius 2 --min-size 4").stderr,
    /no cluster meets --min-size 4,/,
  );
});

test("what another program would miss in a written cloud is told, with the flag that mends it", async (context) => {
  const { run, path } = workspace(context);
  copyFileSync(join(FIXTURES, "format-3.laz"), path("old.laz"));
  assert.match(run("cluster old.laz --radius 0 -o a.las").stderr, /PDAL.*--las-version 1.4/);
  const { stderr } = run("cluster a.las --radius 0 -o b.las --las-version 1.4");
  assert.match(stderr, /had cluster already/);
  assert.doesNotMatch(stderr, /PDAL/);
  assert.equal((await readCloud(path("b.las"))).meta.version, "1.4");
  assert.doesNotMatch(run("cluster old.laz --radius 0 -o a.laz").stderr, /PDAL/);
  await writeCloud(path("far.ply"), { positions });
  assert.match(run("downsample far.ply --voxel-size 1 -o a.pcd").stderr, /--local-origin auto/);
  assert.equal(run("downsample far.ply --voxel-size 1 -o b.pcd --local-origin auto").stderr, "");
  assert.deepEqual((await readCloud(path("b.pcd"))).positions, positions);
});

test("each frame is worked on in turn, in one spacing and unit", async (context) => {
  const { fails, json, path, run, table } = workspace(context);
  await writeGrid(path("film.npy"), { ...drawn("1.1", "111", "..."), shape: [3, 1, 3] });
  const command = "label film.npy --axes tyx --frame all --spacing 2 --unit um";
  run(`${command} --table all.csv --summary each.csv -o {frame}.tif`);
  assert.deepEqual(
    table("all.csv").map(({ frame, volume, unit }) => [frame, volume, unit]),
    [
      [0, 4, "um"],
      [0, 4, "um"],
      [1, 12, "um"],
    ],
  );
  assert.deepEqual(
    table("each.csv").map(({ frame, count }) => [frame, count]),
    [
      [0, 2],
      [1, 1],
      [2, 0],
    ],
  );
  const { max, spacing, unit } = json("info 0001.tif");
  assert.deepEqual([max, spacing, unit], [1, [2, 2], "µm"]);
  fails(`${command} -o one.tif`, 2, /put \{frame\} in it/);
  fails("label film.npy --unit um", 1, /give --spacing too/);
});
