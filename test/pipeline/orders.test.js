// Steps in orders that no command gives them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { writeGrid } from "vicinal/node";
import { runPipeline } from "vicinal/pipeline";
import { gridOf, hash } from "../../bench/workloads.js";
import { drawn, workspace } from "../support/command.js";

const run = async (input, ...steps) => (await runPipeline({ version: 1, steps }, input)).result;
const ABOVE_4 = { step: "threshold", value: 4 };

test("relabel takes a mask as 0 and 1, and a write between two steps changes nothing", async (context) => {
  const write = { step: "write", path: workspace(context).path("mask.tif") };
  for (const between of [[], [write]]) {
    const after = async (step) => [
      ...(await run(drawn("1958672"), ABOVE_4, ...between, step)).data,
    ];
    assert.deepEqual(await after({ step: "relabel", keep: [1] }), [0, 1, 1, 1, 1, 1, 0]);
    assert.deepEqual(await after({ step: "relabel", map: [[1, 9]] }), [0, 9, 9, 9, 9, 9, 0]);
    assert.deepEqual(await after({ step: "peaks" }), [0, 1, 0, 2, 0, 3, 0]);
  }
});

test("grids that are cropped differently are not paired", async (context) => {
  const path = workspace(context).path("in.tif");
  await writeGrid(path, drawn("1234", "5678"));
  const measured = (...steps) =>
    run(
      path,
      {
        step: "crop",
        box: [
          [0, 2],
          [1, 3],
        ],
        as: "part",
      },
      { step: "read" },
      ...steps,
      { step: "combine", with: "part", keep: "inside" },
    );
  await assert.rejects(measured(), /crop both alike/);
  await assert.rejects(
    measured({
      step: "crop",
      box: [
        [0, 2],
        [0, 2],
      ],
    }),
    /at different places/,
  );
  assert.equal(
    (
      await measured({
        step: "crop",
        box: [
          [0, 2],
          [1, 3],
        ],
      })
    ).data.join(""),
    "2367",
  );
});

test("a scan is no mask for radii, and has no surface without a level", async (context) => {
  const path = workspace(context).path("scan.tif");
  await writeGrid(
    path,
    gridOf([9, 9, 9], (x, y, z) => 1 + (hash(x + 9 * y + 81 * z) % 99)),
  );
  const thinned = [
    { step: "read", as: "scan" },
    { step: "skeletonize", threshold: 50 },
  ];
  await assert.rejects(run(path, ...thinned, { step: "branches", mask: "scan" }), /a photograph/);
  await assert.rejects(run(path, { step: "isosurface" }), /a photograph/);
  await assert.rejects(run(path, { step: "isosurface", level: 5, range: [1, 2] }), /give only one/);
});
