import assert from "node:assert/strict";
import { test } from "node:test";
import * as memory from "vicinal";
import { readGrid, writeGrid } from "vicinal/node";
import { gridOf } from "../../bench/workloads.js";
import { assertSame } from "../support/checks.js";
import { drawn, workspace } from "../support/command.js";
import { jobFile, NEEDS_CORPUS } from "../support/corpus.js";
import { scoreObjects } from "../support/scores.js";

const CENTRES = [
  [12, 12],
  [26, 12],
  [50, 14],
  [68, 3],
];
/** Two discs that touch, a single one, and one on the edge. They are brightest in the middle. */
const DISCS = gridOf([28, 80], (x, y) =>
  Math.max(0, ...CENTRES.map(([u, v]) => 90 - 10 * Math.hypot(x - u, y - v))),
);

test("later steps treat each part of a split as an object", async (context) => {
  const { path, json, table } = workspace(context);
  await writeGrid(path("in.tif"), DISCS);
  const count = (flags) => json(`label in.tif --threshold 5 ${flags}`).count;
  assert.deepEqual(
    [
      "",
      "--split",
      "--split --prominence 6",
      "--split --clear-border",
      "--split --keep-largest 1",
      "--max-size 200",
    ].map(count),
    [3, 4, 3, 3, 1, 1],
  );
  json(
    "label in.tif --smooth 1,2 --threshold 5 --split --clear-border --intensity in.tif --table t.csv",
  );
  assert.deepEqual(
    table("t.csv").map((row) => [row.value, row.intensity_max]),
    Array(3).fill([1, 90]),
  );
});

test("peaks are labelled without a threshold, and dark objects come out light", async (context) => {
  const { path, json, table } = workspace(context);
  await writeGrid(path("in.tif"), {
    ...DISCS,
    data: DISCS.data.map((value, cell) => 150 + (cell % 80) - value),
  });
  json(
    "label in.tif --subtract-background 12 --light-background --peaks --prominence 5 --table t.csv",
  );
  const found = table("t.csv").map((row) => [row.centroid_x, row.centroid_y].map(Math.round));
  assert.deepEqual(found.sort(), CENTRES.toSorted());
});

test("seeds share the foreground, and what has none is told", async (context) => {
  const { path, run, table, fails } = workspace(context);
  await writeGrid(path("in.tif"), DISCS);
  const seeds = gridOf(DISCS.shape, (x, y) => (y === 12 && { 12: 7, 26: 3 }[x]) || 0);
  await writeGrid(path("seeds.tif"), seeds);
  assert.match(
    run("label in.tif --threshold 5 --seeds seeds.tif --table t.csv").stderr,
    /2 of 3 components had no seed/,
  );
  assert.deepEqual(
    table("t.csv").map((row) => [row.value, Math.round(row.centroid_x)]),
    [
      [3, 26],
      [7, 12],
    ],
  );
  await writeGrid(
    path("none.tif"),
    gridOf(DISCS.shape, () => 0),
  );
  assert.match(
    run("label in.tif --threshold 5 --seeds none.tif").stderr,
    /no seed lies in the foreground/,
  );
  await writeGrid(path("small.tif"), drawn("1."));
  fails(
    "label in.tif --threshold otsu --seeds small.tif",
    1,
    /small.tif is 1 × 2, but in.tif is 28 × 80/,
  );
  fails("label in.tif --seeds seeds.tif -o seeds.tif", 2, /seeds.tif/);
});

test("flags that do not go together are refused", async (context) => {
  const { path, fails } = workspace(context);
  await writeGrid(path("in.tif"), DISCS);
  fails("label in.tif --split --peaks", 2, /--split.*--peaks/);
  fails("label in.tif --prominence 2", 2, /goes with --split or --peaks/);
  fails("label in.tif --smooth -1 --threshold 1", 2, /0 or more/);
  fails("label in.tif --smooth 1", 2, /--smooth gives grey values/);
  fails("label in.tif --smooth 1,1,1 --threshold 1", 1, /--smooth must be .* 2 of them/);
  fails("label in.tif --light-background --threshold 1", 2, /goes with --subtract-background/);
  fails("distance in.tif --from z-min", 1, /it has no z/);
});

test("ways lead around walls, from a file or from a face", async (context) => {
  const { path, json, run } = workspace(context);
  const maze = { ...drawn("111.1", "..1.1", "..111"), spacing: [3, 2] };
  await writeGrid(path("maze.nrrd"), maze);
  const { tortuosity, reached } = json("distance maze.nrrd --from x-min --connectivity 4");
  assert.deepEqual([tortuosity, reached], [(14 + 17 + 20) / 3 / 8, 3]);
  const from = drawn("....1", ".....", ".....");
  await writeGrid(path("from.png"), from);
  json("distance maze.nrrd --from from.png -o ways.nrrd");
  assertSame(
    (await readGrid(path("ways.nrrd"))).data,
    (await memory.geodesicDistance(maze, { from })).data,
  );
  assert.match(
    run("distance maze.nrrd --invert --from x-min").stderr,
    /no path leads to the opposite face/,
  );
});

test("real nuclei are found as well as the reference finds them", NEEDS_CORPUS, async (context) => {
  const { path, run } = workspace(context);
  const evened = "--smooth 1 --subtract-background 25 ";
  for (const [image, labels, filters, count, f1] of [
    [
      "../corpus/images/nuclei.tif",
      "../corpus/images/nuclei-labels-palette.png",
      evened,
      116,
      "0.76",
    ],
    ["nuclei-uneven.tif", "../corpus/images/nuclei-labels-palette.png", evened, 115, "0.76"],
    ["nuclei-3d.tif", "nuclei-3d-labels.tif", "", 40, "0.55"],
  ]) {
    const flags = `${filters}--threshold otsu --fill-holes --split --min-size 20 -o out.tif --json`;
    const scored = async (...more) => {
      const facts = JSON.parse(run(["label", jobFile(image), ...flags.split(" "), ...more]).stdout);
      return [
        facts.count,
        scoreObjects(await readGrid(jobFile(labels)), await readGrid(path("out.tif"))),
      ];
    };
    const [found, score] = await scored("--prominence", "0.5");
    assert.deepEqual([found, score.toFixed(2)], [count, f1]);
    assert.ok((await scored())[1] >= score - 0.015);
  }
});

test("a real electrode has its known tortuosity", NEEDS_CORPUS, (context) => {
  const { stdout } = workspace(context).run([
    "distance",
    jobFile("electrode.tif"),
    "--invert",
    "--from",
    "z-min",
  ]);
  assert.match(stdout, /tortuosity 1\.08469, the mean over 7791 pixels/);
});
