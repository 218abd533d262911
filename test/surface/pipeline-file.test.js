// A pipeline file that a release wrote runs in every later one, and the package's schema describes it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import Ajv from "ajv";
import { readGrid, writeGrid } from "vicinal/node";
import { gridOf } from "../../bench/workloads.js";
import { workspace } from "../support/command.js";

const FILE = fileURLToPath(new URL("stored/pipeline-1.json", import.meta.url));

test("version 1 gives each nucleus its cell", async (context) => {
  const { json, path, table } = workspace(context);
  const isNucleus = (x, y) => y >= 7 && y < 13 && x % 20 >= 7 && x % 20 < 13;
  await writeGrid(
    path("a_D.tif"),
    gridOf([20, 40], (x, y) => 200 * isNucleus(x, y)),
  );
  await writeGrid(
    path("a_F.tif"),
    gridOf([20, 40], (x, y) => (y < 2 ? 10 : x < 20 ? 60 : 90)),
  );
  assert.deepEqual(json(`run ${FILE} a_D.tif`).outputs, ["a_D-cells.tif", "cells.csv"]);
  assert.deepEqual(
    table("cells.csv").map((row) => [
      row.label,
      row.size,
      row.intensity_mean,
      row.cells_size,
      row.cells_intensity_mean,
    ]),
    [
      [1, 36, 60, 360, 60],
      [2, 36, 90, 360, 90],
    ],
  );
  const expected = gridOf([20, 40], (x, y) => (y < 2 ? 0 : x < 20 ? 1 : 2));
  assert.deepEqual((await readGrid(path("a_D-cells.tif"))).data, expected.data);
});

test("the schema takes that file, and no malformed one", () => {
  const isValid = new Ajv().compile(createRequire(import.meta.url)("vicinal/pipeline.schema.json"));
  assert.ok(isValid(JSON.parse(readFileSync(FILE, "utf8"))), JSON.stringify(isValid.errors?.[0]));
  for (const step of [
    { step: "smooth" },
    { step: "smooth", sigma: -1 },
    { step: "label", minsize: 3 },
    { step: "blur" },
  ]) {
    assert.equal(isValid({ version: 1, steps: [step] }), false);
  }
});
