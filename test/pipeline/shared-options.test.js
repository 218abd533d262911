// The edges and the spacing that a grid is read with reach every step, or the step is refused.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openCpu } from "vicinal";
import { runPipeline } from "vicinal/pipeline";
import { balls, multiValued, uniformCloud } from "../../bench/workloads.js";
import { STEPS } from "../../dist/pipeline/check.js";
import { ring } from "../support/meshes.js";

const cpu = await openCpu({ threads: 1 });

/** The engine's calls whose answer at a pixel depends on no other pixel's place. */
const POINTWISE = ["extremes", "findThreshold", "relabel", "combine", "overlaps", "measure"];

const VALUES = {
  grid: "other",
  cloud: "other",
  length: 6,
  number: 2,
  whole: 2,
  pairs: [
    [0, 9],
    [0, 9],
  ],
};
const OWN = {
  threshold: { method: "local", sigma: 6 },
  geodesicDistance: { from: "other" },
  neighbors: { k: 2 },
  relabel: { keep: [1] },
  write: { path: "out.npy" },
  align: { force: true },
  rasterize: { cellSize: 2 },
  simplify: { share: 0.5 },
};

const OF_SERIES = ["track", "lineage"];

function pipelineOf(name, reading) {
  const required = Object.entries(STEPS[name].options).filter(([, { isRequired }]) => isRequired);
  const options = Object.fromEntries(required.map(([option, { kind }]) => [option, VALUES[kind]]));
  const before = {
    thicknessHistogram: [{ step: "distanceTransform" }],
    measureLines: [{ step: "branches" }],
    previewLines: [{ step: "branches" }],
    measureClusters: [{ step: "cluster", radius: 1 }],
    footprints: [{ step: "cluster", radius: 1 }],
    measurePlanes: [{ step: "fitPlanes", distance: 0.1 }],
    terrain: [{ step: "ground" }],
    lineage: [{ step: "track" }],
    pose: [{ step: "align", target: "other", force: true }],
  };
  const steps = [
    { step: "read", ...reading, ...(OF_SERIES.includes(name) && { frame: "all" }), as: "other" },
    ...(before[name] ?? []),
    { step: name, ...options, ...OWN[name] },
  ];
  return { version: 1, steps };
}

/** Runs a step, and gives the engine's calls with their arguments. */
async function callsOf(name, reading, input) {
  const calls = [];
  const noting =
    (call) =>
    (...args) => (calls.push({ call, args }), cpu[call](...args));
  const engine = Object.fromEntries(
    Object.entries(cpu).map(([key, member]) => [
      key,
      typeof member === "function" ? noting(key) : member,
    ]),
  );
  await runPipeline(pipelineOf(name, reading), input, { engine, write() {} });
  assert.equal(
    calls.length > 0,
    STEPS[name].cost !== undefined ||
      [
        "measureClusters",
        "measurePlanes",
        "pose",
        "lineage",
        "measureLines",
        "previewLines",
      ].includes(name),
  );
  return calls;
}

test("each operation of an engine is a step", () => {
  const operations = Object.keys(cpu).filter((name) => typeof cpu[name] === "function");
  assert.deepEqual(operations.filter((name) => !(name in STEPS)).sort(), [
    "buildMeshTree",
    "buildOctree",
    "dispose",
    "loadOctree",
  ]);
});

const [MASK, LABELS] = [balls([24, 30], 5, 4), multiValued([24, 30], 0.5, 4)];
const VOLUME = multiValued([4, 6, 8], 0.5, 2);
const refusing = [];

for (const [name, { takes }] of Object.entries(STEPS).filter(([step]) => step !== "read")) {
  if (!["grid", "grey", "labels", "lines"].some((kind) => takes.includes(kind))) {
    test(`${name} refuses periodic and spacing, which clouds do not have`, async () => {
      await callsOf(
        name,
        {},
        ["compareMesh", "simplify"].includes(name) ? ring() : uniformCloud(200),
      );
      await assert.rejects(
        callsOf(name, { spacing: 2 }, uniformCloud(200)),
        /spacing is for grids/,
      );
      await assert.rejects(callsOf(name, { periodic: true }, uniformCloud(200)), /periodic/);
    });
    continue;
  }
  const isSurface = STEPS[name].gives === "mesh";
  const grid = isSurface ? VOLUME : ["closing", "dilate"].includes(name) ? MASK : LABELS;
  const spacing = isSurface ? [4, 2, 3] : [2, 3];
  test(`spacing reaches ${name}`, async () => {
    for (const { args } of await callsOf(name, { spacing }, grid))
      assert.deepEqual(args[0].spacing, spacing);
  });
  test(`periodic reaches ${name}, or is refused`, async () => {
    const calls = await callsOf(name, { periodicAxes: "x" }, grid).catch((error) =>
      assert.match(
        error.message,
        new RegExp(
          `\\(${takes.includes("lines") ? "branches" : name.replace("lineage", "track")}\\) cannot wrap`,
        ),
      ),
    );
    for (const { call, args } of calls?.filter((one) => !POINTWISE.includes(one.call)) ?? []) {
      assert.deepEqual(args.at(-1).periodic, [false, true], call);
    }
    if (!calls) refusing.push(name);
  });
}

test("only these steps cannot wrap", () => {
  assert.deepEqual(refusing.sort(), [
    "branches",
    "centerline",
    "compareMaps",
    "compareMasks",
    "contacts",
    "crop",
    "gaps",
    "geodesicDistance",
    "grow",
    "isosurface",
    "lineage",
    "matchObjects",
    "measureLines",
    "meshLabels",
    "outlines",
    "peaks",
    "poreNetwork",
    "previewLines",
    "skeletonize",
    "thickness",
    "track",
    "watershed",
  ]);
});
