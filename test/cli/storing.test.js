import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import { readGrid, writeGrid } from "vicinal/node";
import { balls } from "../../bench/workloads.js";
import { workspace } from "../support/command.js";

const DISCS = balls([90, 120], 30, 6);

test("labels are stored narrow and deflated, with the same values", async (context) => {
  const { path, json, fails } = workspace(context);
  await writeGrid(path("in.tif"), DISCS);
  json("label in.tif -o wide.tif");
  json("label in.tif -o small.tif --dtype smallest --compression deflate");
  json("convert wide.tif -o middle.tif --dtype uint16 --compression none");
  json("distance in.tif -o depth.tif --compression deflate");
  const [wide, small, middle] = await Promise.all(
    ["wide", "small", "middle"].map((name) => readGrid(path(`${name}.tif`))),
  );
  assert.ok(wide.data instanceof Uint32Array);
  assert.deepEqual(
    [small.data, middle.data],
    [Uint8Array.from(wide.data), Uint16Array.from(wide.data)],
  );
  for (const name of ["small.tif", "depth.tif"])
    assert.ok(statSync(path(name)).size < DISCS.data.length);

  await writeGrid(path("dots.tif"), {
    data: new Uint8Array(600).map((_, at) => at & 1),
    shape: [1, 600],
  });
  fails(
    "label dots.tif -o out.tif --dtype uint8",
    1,
    /--dtype uint8 cannot hold the value 300: give uint16/,
  );
  fails("label in.tif --dtype uint8", 2, /--dtype goes with --output/);
  fails("label in.tif -o out.nii --compression deflate", 2, /ends in .tif/);
  fails("label in.tif -o out.tif --compression zstd", 1, /--compression is for Zarr/);
});

test("a chain of steps on the GPU writes the CPU's files", async (context) => {
  const { path, json, table } = workspace(context);
  await writeGrid(path("in.tif"), DISCS);
  const steps =
    "--threshold otsu --dilate 1 --clear-border --min-size 60 --expand 1 --intensity in.tif";
  for (const backend of ["cpu", "gpu"]) {
    const facts = json(
      `label in.tif ${steps} -o ${backend}.tif --table ${backend}.csv --backend ${backend}`,
    );
    assert.deepEqual([facts.backend, facts.count > 3], [backend, true]);
    json(`clean cpu.tif --min-size 200 -o ${backend}-clean.tif --backend ${backend}`);
  }
  for (const ending of [".tif", "-clean.tif"]) {
    assert.ok(
      readFileSync(path(`gpu${ending}`)).equals(readFileSync(path(`cpu${ending}`))),
      ending,
    );
  }
  const sums = (name) => table(name).map((row) => [row.label, row.size, row.intensity_sum]);
  assert.deepEqual(sums("gpu.csv"), sums("cpu.csv"));
});
