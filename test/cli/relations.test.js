// The flags that relate objects: seeds, tracks, batches of scores, children, gaps and throats.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { readGrid, writeGrid } from "vicinal/node";
import { runPipeline } from "vicinal/pipeline";
import { gridOf, hash } from "../../bench/workloads.js";
import { drawn, workspace } from "../support/command.js";
import { jobFile, NEEDS_CORPUS } from "../support/corpus.js";

/** A workspace with these grids, whose names may have one folder. */
async function withFiles(context, grids) {
  const space = workspace(context);
  for (const [name, grid] of Object.entries(grids)) {
    if (name.includes("/")) mkdirSync(space.path(name.split("/")[0]), { recursive: true });
    await writeGrid(space.path(name), grid);
  }
  const columns = (name, ...wanted) =>
    space.table(name).map((row) => wanted.map((one) => row[one]));
  const values = async (name) => (await readGrid(space.path(name))).data.join("");
  const succeeds = (command) => {
    const { status, stderr } = space.run(command);
    assert.equal(status, 0, stderr);
  };
  return { ...space, columns, values, succeeds };
}

test("a cell has its seed's number in every output, and a parent without children a count of 0", async (context) => {
  const { json, columns, values, fails, path } = await withFiles(context, {
    "in.tif": drawn("987659.55..."),
    "seeds.tif": drawn("8....3.....6"),
    "spots.tif": drawn(".1.1...1...."),
  });
  json(
    "label in.tif --threshold 1 --seeds seeds.tif --along-values -o out.tif --table t.csv --gaps --children spots.tif",
  );
  assert.equal(await values("out.tif"), "888833000006");
  assert.deepEqual(columns("t.csv", "label", "size", "spots_count", "nearest", "gap"), [
    [3, 2, 0, 8, 1],
    [6, 1, 0, 3, 6],
    [8, 4, 2, 3, 1],
  ]);
  assert.equal(
    json("label in.tif --threshold 1 --seeds seeds.tif --along-values --min-size 2 -o out.tif")
      .count,
    2,
  );
  assert.equal(await values("out.tif"), "888833000000");
  assert.match(
    json("label in.tif --threshold 1 --seeds spots.tif").hints.join(),
    /all of spots.tif has the number 1/,
  );
  json("label in.tif --threshold 1 --seeds seeds.tif --spacing 2,3 -o out.tif");
  assert.deepEqual((await readGrid(path("out.tif"))).spacing, [2, 3]);
  json("label in.tif --threshold 1 --split --along-values -o out.tif");
  assert.equal(await values("out.tif"), "111122033000");
  fails("label in.tif --along-values", 2, /goes with --split or --seeds/);
});

const FILM = {
  "film/0.tif": drawn("11111..1.."),
  "film/1.tif": drawn("11.11....1"),
  "film/2.tif": drawn(".........."),
  "film/3.tif": drawn("1........."),
};

test("tracks are written as labels, columns, a lineage and a picture", async (context) => {
  const { succeeds, columns, values, path, fails, files } = await withFiles(context, FILM);
  const command = "label film --axes tyx --frame all --track --tracks t.txt";
  succeeds(
    `${command} --max-distance 2px -o m{frame}.tif --table t.csv --preview t.png --save-pipeline p.json`,
  );
  assert.equal(
    readFileSync(path("t.txt"), "utf8"),
    "1 0 0 0\n2 0 1 0\n3 1 1 1\n4 1 1 1\n5 3 3 0\n",
  );
  assert.equal(await values("m0001.tif"), "3304400002");
  assert.deepEqual(columns("t.csv", "frame", "label", "track", "parent_track"), [
    [0, 1, 1, 0],
    [0, 2, 2, 0],
    [1, 1, 3, 1],
    [1, 2, 4, 1],
    [1, 3, 2, 0],
    [3, 1, 5, 0],
  ]);
  // The last frame is empty there, so only the path of an earlier object can show.
  assert.ok((await readGrid(path("t.png"), { channel: "gray" })).data[8] > 0);
  succeeds(command);
  assert.match(readFileSync(path("t.txt"), "utf8"), /^2 0 0 0$/m);
  succeeds("run p.json film --resume");
  assert.match(readFileSync(path("t.txt"), "utf8"), /^2 0 1 0$/m);
  fails("label film --axes tyx --track", 2, /--frame all/);
  writeFileSync(path("film/2.tif"), readFileSync(path("film/2.tif")).subarray(0, 20));
  fails("label film --axes tyx --frame all --track --tracks short.txt", 1, /2\.tif/);
  assert.ok(files().includes("short.txt"));
});

test("tracks start anew with each input, and may outnumber the labels' type", async (context) => {
  const frameOf = (frame) => gridOf([2, 200], (x, y) => y === frame % 2 && x + 1);
  const { path, succeeds, columns } = await withFiles(
    context,
    Object.fromEntries(
      ["a", "b"].flatMap((name) => [0, 1].map((frame) => [`${name}/${frame}.tif`, frameOf(frame)])),
    ),
  );
  const steps = [
    { step: "read", axes: "tyx", frame: "all" },
    { step: "track", as: "tracks" },
  ];
  const { named, result } = await runPipeline(
    { version: 1, steps: [...steps, { step: "lineage" }] },
    path("a"),
  );
  assert.deepEqual([named.tracks.data.at(-1), result.track.length], [400, 400]);
  succeeds("label a b --axes tyx --frame all --background 0 --track --table t.csv");
  const tracks = columns("t.csv", "track").flat();
  assert.deepEqual([tracks.length, tracks.slice(400)], [800, tracks.slice(0, 400)]);
});

test("compare pairs a folder by name, and a missing partner fails only its case", async (context) => {
  const { run, columns, json, fails } = await withFiles(context, {
    "truth/a.nrrd": drawn("111.1.."),
    "truth/b.nrrd": drawn("1......"),
    "truth/c.nrrd": drawn("......."),
    "found/a.nrrd": drawn("11....1"),
    "found/c.nrrd": drawn("......."),
  });
  for (const files of [
    "truth/*.nrrd --with found/{name}.nrrd",
    "truth --with found",
    "truth found",
  ]) {
    const { status, stderr } = run(`compare ${files} --table t.csv`);
    assert.deepEqual([status, stderr.match(/^error: .*?\.nrrd/gm)], [1, ["error: truth/b.nrrd"]]);
    assert.deepEqual(
      columns("t.csv", "file", "found_file", "precision", "recall", "truth_volume", "found_volume"),
      [["truth/a.nrrd", "found/a.nrrd", 2 / 3, 0.5, 4, 3]],
    );
  }
  const { matched, missed, extra } = json("compare truth/a.nrrd found/a.nrrd");
  assert.deepEqual([matched, missed, extra], [1, 1, 1]);
  const { lesionDice } = json(
    "compare truth/a.nrrd --with found --objects --lesion-min-size 2 --table t.csv",
  );
  assert.equal(lesionDice, 0.8 / 2);
  assert.deepEqual(columns("t.csv", "side", "label", "partner", "dice"), [
    ["truth", 1, 1, 0.8],
    ["truth", 2, 0, 0],
    ["found", 1, 1, 0.8],
    ["found", 2, 0, 0],
  ]);
  fails("compare truth/a.nrrd", 2, /--with/);
});

test("throats are written by label, and as OpenPNM's network", async (context) => {
  const { json, columns } = await withFiles(context, {
    "in.tif": drawn("......", "999444", "999444", "....7."),
  });
  json("measure in.tif --contacts c.csv --throats --network n.csv");
  assert.deepEqual(columns("c.csv", "a", "b", "diameter", "section", "position_y", "position_x"), [
    [4, 7, 2.828427, 1, 2, 4],
    [4, 9, 2, 2, 1, 2],
  ]);
  assert.deepEqual(
    columns(
      "n.csv",
      "pore.region_label",
      "pore.coords[0]",
      "pore.xmin",
      "throat.conns[0]",
      "throat.conns[1]",
    ),
    [
      [4, 4, 0, 0, 1],
      [7, 4, 0, 0, 2],
      [9, 1, 1, "NaN", "NaN"],
    ],
  );
});

test(
  "the real plate, embryo and organs give the answers of other tools",
  NEEDS_CORPUS,
  async (context) => {
    const { json, columns, succeeds, path, table } = await withFiles(context, {});
    json(
      `label ${jobFile("plate/site_F.tif")} --threshold li --seeds ${jobFile("plate/site_seeds.tif")} --along-values --table t.csv`,
    );
    const sizes = Float64Array.from(columns("t.csv", "size").flat()).sort();
    assert.deepEqual([sizes.length, sizes.reduce((sum, size) => sum + size)], [396, 247_400]);
    assert.ok(
      Math.abs((sizes[197] + sizes[198]) / 2 / 441.5 - 1) < 0.02 &&
        Math.abs(sizes[395] / 3504 - 1) < 0.02,
    );

    for (const distance of [0, 30]) {
      succeeds(
        `label ${jobFile("embryo")} --axes tyx --frame all --smooth 4 --threshold 75 --min-size 150 --track --max-distance ${distance} --table t.csv --tracks t.txt`,
      );
      const frames = columns("t.csv", "frame").flat();
      assert.deepEqual(
        [...new Set(frames)].map((own) => frames.filter((frame) => frame === own).length),
        [4, 4, 5, 5, 8, 9, 9, 9, 9, 9],
      );
      const tracks = readFileSync(path("t.txt"), "utf8")
        .trim()
        .split("\n")
        .map((line) => line.split(" ").map(Number));
      const startsOf = (isDaughter) =>
        tracks.filter(([, , , parent]) => parent > 0 === isDaughter).map(([, first]) => first);
      assert.deepEqual(
        [startsOf(true), startsOf(false)],
        [
          [2, 2, 4, 4, 4, 4],
          [0, 0, 0, 0, 4, 5],
        ],
      );
    }

    const { count, meanDice } = json(
      `compare ${jobFile("organs/truth/ct.nii.gz")} --with ${jobFile("organs/found/{name}.nii.gz")} --table t.csv`,
    );
    const { truth_volume, found_volume, precision, recall } = table("t.csv").find(
      ({ label }) => label === 5,
    );
    assert.deepEqual([count, truth_volume, found_volume], [41, 1_043_118, 1_062_450]);
    assert.deepEqual(
      [meanDice, precision, recall].map((share) => share.toFixed(6)),
      ["0.901996", "0.972427", "0.990449"],
    );
  },
);

test("the components of masks are counted as children in chunks too", async (context) => {
  const { succeeds, columns, fails } = await withFiles(context, {
    "in.zarr": drawn("444477", "444477"),
    "a.zarr": drawn("1.1...", "......"),
    "b.zarr": drawn("......", "1....1"),
  });
  succeeds(
    "measure in.zarr --children a.zarr --children b.zarr --table t.csv --chunks 2,3 --workers 1",
  );
  assert.deepEqual(columns("t.csv", "label", "a_count", "b_count"), [
    [4, 2, 1],
    [7, 0, 1],
  ]);
  fails(
    "measure in.zarr --contacts c.csv --throats --chunks 2,3",
    1,
    /--throats needs the whole grid/,
  );
});

test("masks of 255 and of 1 are one class, but two other numbers are two", async (context) => {
  const mask = (value) => gridOf([4, 9], (x) => value * (x % 3 > 0));
  const files = { "255.tif": mask(255), "1.tif": mask(1), "2.tif": mask(2) };
  const { json } = await withFiles(context, files);
  const { meanDice, matched } = json("compare 255.tif 1.tif --objects");
  assert.deepEqual([meanDice, matched], [1, 3]);
  assert.equal(json("compare 2.tif 1.tif").meanDice, 0);
  assert.match(String(json("compare 1.tif 255.tif --threshold 127").hints), /nothing of 1.tif/);
});

test("a photograph or a map of probabilities is refused where labels are needed", async (context) => {
  const { fails, json } = await withFiles(context, {
    "labels.tif": gridOf([30, 40], (x) => x >> 3),
    "mask.tif": gridOf([30, 40], (x) => 255 * (x % 10 > 0)),
    "photo.tif": gridOf([30, 40], (x, y) => hash(x + 40 * y) % 200),
    "map.tif": gridOf([30, 400], (x) => ((x >> 3) + 0.5) / 50, Float32Array),
  });
  for (const flags of ["--parents photo.tif", "--children photo.tif"])
    fails(`measure labels.tif --table t.csv ${flags}`, 1, /photo.tif looks like a photograph/);
  fails("label labels.tif --seeds photo.tif", 1, /photo.tif looks like a photograph/);
  for (const command of ["label", "measure"]) fails(`${command} map.tif`, 1, /looks like a photo/);
  const { count, hints } = json("measure labels.tif --table t.csv --parents mask.tif");
  assert.equal(count, 4);
  assert.match(String(hints), /all of mask.tif has the number 255/);
});

test("a second series follows the frames, and a single image stands for all", async (context) => {
  const rows = (...texts) => texts.map((text) => drawn(text).data);
  const series = (folder, frames) =>
    frames.map((data, at) => [`${folder}/${at}.tif`, { data, shape: [1, 3] }]);
  const { succeeds, columns } = await withFiles(context, {
    ...Object.fromEntries(series("masks", rows("1..", ".1.", "..1"))),
    ...Object.fromEntries(series("film", rows("123", "456", "789"))),
    "still.tif": drawn("246"),
  });
  for (const [other, sums] of Object.entries({ film: [1, 5, 9], "still.tif": [2, 4, 6] })) {
    succeeds(`measure masks --axes tyx --frame all --intensity ${other} --table t.csv`);
    assert.deepEqual(columns("t.csv", "intensity_sum").flat(), sums);
  }
});

test("a bad frame ends the tracks, which are written as far as they got", async (context) => {
  const frames = ["111.", "1.1.", "1.1.", "1.1.", "1.1."];
  const { path, fails, files } = await withFiles(
    context,
    Object.fromEntries(frames.map((row, at) => [`film/${at}.tif`, drawn(row)])),
  );
  writeFileSync(path("film/2.tif"), readFileSync(path("film/2.tif")).subarray(0, 12));
  const command = "label film --axes tyx --frame all --track --tracks t.txt --preview p.png";
  fails(command, 1, /frame 2 has failed.*\n.*frame 2 has failed/);
  assert.equal(readFileSync(path("t.txt"), "utf8"), "1 0 0 0\n2 1 1 1\n3 1 1 1\n");
  assert.ok(files().includes("p.png"));
});

test("a stack follows the frames too, but series of two lengths are refused", async (context) => {
  const { succeeds, fails, columns } = await withFiles(context, {
    ...Object.fromEntries(["123", "456", "789"].map((row, at) => [`film/${at}.tif`, drawn(row)])),
    ...Object.fromEntries(["1..", ".1."].map((row, at) => [`masks/${at}.tif`, drawn(row)])),
    "stack.npy": { data: Uint8Array.of(1, 2, 3, 4, 5, 6), shape: [2, 1, 3] },
  });
  const command = "measure masks --axes tyx --frame all --table t.csv --intensity";
  fails(`${command} film`, 1, /film has 3 frames, but masks has 2/);
  succeeds(`${command} stack.npy`);
  assert.deepEqual(columns("t.csv", "intensity_sum").flat(), [1, 5]);
});
