// Under default settings a command gives the right result, or stops with an error that names the way out.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { readCloud, readGrid, writeCloud, writeGrid } from "vicinal/node";
import { cloudOf, gridOf, hash, scannedBalls } from "../../bench/workloads.js";
import { drawn, workspace } from "../support/command.js";
import { jobFile, NEEDS_CORPUS } from "../support/corpus.js";

async function withGrids(context, grids) {
  const space = workspace(context);
  for (const [name, grid] of Object.entries(grids)) await writeGrid(space.path(name), grid);
  return space;
}

/** The same grid, moved around its edges. */
const rolled = ({ data, shape: [height, width] }, by) =>
  gridOf(
    [height, width],
    (x, y) => data[((y + by) % height) * width + ((x + by) % width)],
    data.constructor,
  );

test("every step wraps, or is refused", async (context) => {
  const ring = gridOf([20, 20], (x, y) => [4, 5].includes(Math.ceil(Math.hypot(x - 10, y - 10))));
  const scan = scannedBalls([40, 44], 8, 6);
  const { fails, json, path, run, table } = await withGrids(context, {
    "ring.npy": rolled(ring, 9),
    "a.npy": scan,
    "b.npy": rolled(scan, 17),
  });
  json("label ring.npy --periodic --fill-holes --table t.csv");
  assert.deepEqual(
    table("t.csv").map(({ size }) => size),
    [81],
  );
  run(
    "convert a.npy b.npy --periodic --median 1 --smooth 2 --subtract-background 9 -o {name}.nrrd",
  );
  assert.deepEqual(
    (await readGrid(path("b.nrrd"))).data,
    rolled(await readGrid(path("a.nrrd")), 17).data,
  );
  fails("label a.npy --periodic --peaks", 2, /--peaks cannot wrap.*--periodic/);
  fails("label ring.npy --periodic --contacts c.csv", 2, /--contacts cannot wrap/);
});

test("labels that touch stay apart through the clean-up, or it is refused", async (context) => {
  const labels = drawn("1112222", "1.12222", "1112222");
  const { fails, json, table } = await withGrids(context, { "in.png": labels });
  const sizesWith = (flags) => (
    json(`label in.png ${flags} --table t.csv`),
    table("t.csv").map(({ size }) => size)
  );
  assert.deepEqual(sizesWith("--fill-holes"), [9, 12]);
  assert.deepEqual(sizesWith("--erode 1"), [1, 9, 1]);
  assert.deepEqual(sizesWith("--threshold 0 --closing 1"), [21]);
  for (const flag of ["--closing", "--dilate"])
    fails(`label in.png ${flag} 1`, 1, new RegExp(`${flag} would fuse.*--expand.*--threshold 0`));
});

test("real nuclei keep their labels when their holes are filled", NEEDS_CORPUS, (context) => {
  assert.equal(
    workspace(context).json(`label ${jobFile("nuclei-3d-labels.tif")} --fill-holes`).count,
    51,
  );
});

test("a length that would do nothing is refused, and the summary shows the spacing", async (context) => {
  const { fails, json, run } = await withGrids(context, {
    "in.nrrd": { ...drawn("1.1", "111"), spacing: [100, 100], meta: { unit: "cm" } },
  });
  for (const flag of [
    "--smooth",
    "--median",
    "--subtract-background",
    "--opening",
    "--closing",
    "--erode",
    "--dilate",
    "--expand",
  ]) {
    fails(
      `label in.nrrd --threshold 0 ${flag} 1`,
      1,
      new RegExp(`${flag} 1 would do nothing.*100 × 100 cm.*2px.*--spacing`),
    );
    json(`label in.nrrd --threshold 0 ${flag} 1px`);
  }
  assert.match(run("label in.nrrd").stdout, /2 × 3 of 100 × 100 cm/);
});

test("outputs have the spacing that was given", async (context) => {
  const wall = {
    ...gridOf([9, 12], (x) => x >= 4 && x < 8),
    spacing: [350, 350],
    meta: { unit: "mm" },
  };
  const { json, path } = await withGrids(context, { "in.nrrd": wall, "in.zarr": wall });
  for (const [input, output, more] of [
    ["in.nrrd", "f.nii.gz"],
    ["in.nrrd", "f.tif"],
    ["in.zarr", "f.zarr", "--workers 1"],
  ]) {
    json(`label ${input} --spacing 1.25 --unit um -o ${output} ${more ?? ""}`);
    assert.match(String((await readGrid(path(output))).meta.unit), /^[uµ]m$/, output);
    assert.equal(json(`thickness ${output}`).mean, 5);
  }
});

test("compare takes a wide array for a grid, refuses to score maps, and measures to the faces of a mesh", async (context) => {
  const square = (shift) => gridOf([64, 64], (x, y) => x >= shift && x < shift + 20 && y < 20);
  const map = gridOf([20, 20], (x, y) => x + y / 4, Float32Array);
  const { fails, json, path } = await withGrids(context, {
    "a.npy": square(10),
    "b.npy": square(12),
    "map.tif": map,
  });
  assert.equal(json("compare a.npy b.npy").meanDice, 0.9);
  fails(
    "compare map.tif map.tif --table scores.csv",
    1,
    /map.tif has fractional values, such as 0.25.*--threshold/,
  );
  assert.equal(json("compare map.tif map.tif --threshold 9").meanDice, 1);
  const header =
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n";
  const vertices = "end_header\n0 0 0\n9 0 0\n0 9 0\n";
  writeFileSync(path("scan.ply"), header + vertices);
  writeFileSync(
    path("mesh.ply"),
    `${header}element face 1\nproperty list uchar int vertex_indices\n${vertices}3 0 1 2\n`,
  );
  assert.equal(json("compare scan.ply mesh.ply").rms, 0);
  json("convert mesh.ply -o vertices.xyz");
  assert.equal(json("compare scan.ply vertices.xyz").hausdorff, 0);
});

test("no frame's output replaces an input", async (context) => {
  const movie = { ...drawn("11.", "...", ".11", "..."), shape: [2, 2, 3] };
  const { fails, files, json, path } = await withGrids(context, { "movie.tif": movie });
  json("label movie.tif --axes tyx --frame 1 -o mask0001.tif");
  const [before, seeds] = [files(), readFileSync(path("mask0001.tif"))];
  fails(
    "label movie.tif --axes tyx --frame all --seeds mask0001.tif -o mask{frame}.tif",
    2,
    /mask0001.tif is an input/,
  );
  assert.deepEqual([files(), readFileSync(path("mask0001.tif"))], [before, seeds]);
});

test("a map of counts is no photograph to distance", async (context) => {
  const { fails, json, path } = await withGrids(context, {
    "photo.png": gridOf([40, 40], (x, y) => 1 + (hash(x + 40 * y) % 200)),
  });
  await writeCloud(
    path("in.ply"),
    cloudOf(40_000, (x, y, z) => [40 * x * Math.sqrt(y), 40 * y, z]),
  );
  json("rasterize in.ply --cell-size 1 --take count -o counts.npy");
  assert.deepEqual(json("distance counts.npy -o d.tif").hints, []);
  fails("distance photo.png -o d.tif", 1, /photograph.*--threshold otsu.*--threshold 0/);
});

test("clouds in two coordinate systems are refused, unless their placement is ignored", async (context) => {
  const { fails, json, path } = workspace(context);
  const positions = cloudOf(500, (x, y, z) => [9 * x, 9 * y, z]);
  for (const zone of [10, 11])
    await writeCloud(
      path(`${zone}.las`),
      { positions },
      { like: { meta: { crs: `EPSG:326${zone}` } } },
    );
  for (const command of [
    "compare 10.las 11.las",
    "change 10.las 11.las --radius 2",
    "neighbors 10.las --queries 11.las -k 1 -o n.csv",
    "align 10.las 11.las -o a.las",
  ]) {
    fails(command, 1, /11.las is in .*32611, but 10.las is in .*32610.*--ignore-placement/);
    json(`${command} --ignore-placement`);
  }
  assert.equal((await readCloud(path("a.las"))).meta.crs, "EPSG:32611");
});

test("hints are in --json and --summary, also under --quiet", async (context) => {
  const { json, table } = await withGrids(context, { "empty.png": drawn("..") });
  const { hints } = json("label empty.png --quiet --summary s.csv");
  assert.match(hints[0], /nothing is foreground: check --threshold/);
  assert.equal(table("s.csv")[0].hints, hints[0]);
});

test("the small steps give the same in chunks as in memory", async (context) => {
  const shape = [12, 30, 34];
  const { fails, json, path } = await withGrids(context, {
    "in.zarr": scannedBalls(shape, 20, 4),
    "part.zarr": gridOf(shape, (x) => x > 6),
  });
  const job = (...steps) =>
    writeFileSync(
      path("job.json"),
      JSON.stringify({ version: 1, steps: [...steps, { step: "write", path: "{name}-out.zarr" }] }),
    );
  for (const steps of [
    [
      { step: "crop", box: ["2:", "3:25", ":30"] },
      { step: "median", radius: 1 },
      { step: "threshold", method: "triangle" },
    ],
    [
      { step: "read", path: "part.zarr", as: "part" },
      { step: "read" },
      { step: "threshold", method: "local", sigma: 3, invert: true },
      { step: "combine", with: "part" },
      { step: "label" },
      { step: "relabel", keep: [1] },
    ],
  ]) {
    job(...steps);
    json("run job.json in.zarr");
    const { data } = await readGrid(path("in-out.zarr"));
    assert.equal(json("run job.json in.zarr --chunks 8,16,16 --workers 1").chunked, true);
    assert.deepEqual((await readGrid(path("in-out.zarr"))).data, data);
  }
  job({ step: "threshold", value: 500 }, { step: "fillHoles" }, { step: "split" });
  fails(
    "run job.json in.zarr --workers 1",
    1,
    /step 2 \(fillHoles\) needs the whole grid in memory/,
  );
});
