// The command line on a GPU: one that works, that is slow, that fails, or whose package does not load.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { openCpu } from "vicinal";
import { readGrid, writeCloud, writeGrid } from "vicinal/node";
import { balls, uniformCloud } from "../../bench/workloads.js";
import { differenceOf } from "../../dist/cli/doctor/thorough.js";
import { drawn, workspace } from "../support/command.js";

const NODE_OPTIONS = `--import=${new URL("faulty-gpu.js", import.meta.url)}`;

const linesOf = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** `auto` takes the inputs to come to be like the first, so with many a small one gets the GPU. */
async function splitMany(context, GPU_FAULT, flags = "") {
  const { run, path, table } = workspace(context);
  const data = new Uint8Array(700 * 700).fill(1, 0, 700).fill(1, 7000, 7700);
  const names = Array.from({ length: 60 }, (_, at) => `${at}.npy`);
  for (const name of [names[0], names[59]])
    await writeGrid(path(name), { data, shape: [700, 700] });
  for (const name of names.slice(1, -1))
    await writeGrid(path(name), { data: data.subarray(0, 9), shape: [3, 3] });
  const command = `label ${names.join(" ")} --split --threads 1 --table t.csv --json ${flags}`;
  const { status, stdout, stderr } = run(command, { NODE_OPTIONS, GPU_FAULT });
  const backends = new Set(linesOf(stdout).map(({ backend }) => backend));
  return { status, stderr, backends: [...backends], table };
}

for (const [fault, said] of Object.entries({
  lost: /device was lost/,
  compile: /cannot compile/,
  memory: /out of memory/,
  thrown: /RangeError/,
})) {
  test(`auto goes on with the CPU after a GPU's fault: ${fault}`, async (context) => {
    const { status, stderr, backends, table } = await splitMany(context, fault);
    assert.equal(status, 0, stderr);
    const hints = stderr.match(/^hint: .*starting over on the CPU.*/gm);
    assert.match(hints[0], said);
    assert.equal(hints.length, fault === "memory" ? 2 : 1);
    assert.deepEqual(backends, ["cpu"]);
    assert.deepEqual(
      table("t.csv").map(({ size }) => size),
      [700, 700, ...Array(58).fill(9), 700, 700],
    );
  });
}

test("the GPU is used when it is named, and not for a small job", async (context) => {
  const { json, run, path } = workspace(context);
  await writeGrid(path("a.png"), drawn("1.1"));
  assert.equal(json("label a.png").backend, "cpu");
  const { backend, count } = json("label a.png --backend gpu");
  assert.deepEqual([backend, count], ["gpu", 2]);
  const { status, stdout } = run("doctor --json");
  const passed = { label: "ok", distance: "ok", points: "ok" };
  assert.deepEqual(
    linesOf(stdout).map(({ info, selfTest }) => [info.backend, selfTest]),
    ["cpu", "gpu"].map((name) => [name, passed]),
  );
  assert.equal(status, 0);
});

test("the GPU writes the same files as the CPU", async (context) => {
  const { json, path } = workspace(context);
  await writeGrid(path("in.tif"), balls([90, 121], 30, 6));
  await writeCloud(path("in.las"), uniformCloud(300));
  for (const [command, ending] of [
    ["label in.tif --dtype smallest", "tif"],
    ["rasterize in.las --cell-size 0.25 --take count", "npy"],
  ]) {
    for (const backend of ["cpu", "gpu"]) {
      assert.equal(
        json(`${command} -o ${backend}.${ending} --backend ${backend}`).backend,
        backend,
      );
    }
    assert.deepEqual(readFileSync(path(`gpu.${ending}`)), readFileSync(path(`cpu.${ending}`)));
  }
  assert.ok((await readGrid(path("gpu.tif"))).data instanceof Uint8Array);
});

test("a refusal keeps its wording when the file is read beside a GPU's start", async (context) => {
  const { fails, path } = workspace(context);
  await writeGrid(path("a.tif"), { data: new Uint8Array(8), shape: [2, 2, 2] });
  fails("label a.tif --axes tyx --backend gpu", 1, /choose a frame \(--frame 0 to 1\)/);
});

test("a GPU that was named and is missing is reported once, whatever the inputs", async (context) => {
  const { path, run } = workspace(context);
  writeFileSync(path("bad.png"), "no picture");
  for (const name of ["a.png", "a.zarr"]) await writeGrid(path(name), drawn("1.1"));
  for (const inputs of ["bad.png a.png", "a.zarr --workers 1"]) {
    const { status, stdout, stderr } = run(`label ${inputs} --backend gpu --json`, {
      NODE_OPTIONS,
      GPU_FAULT: "unloadable",
    });
    assert.match(stderr, /^error: the package webgpu did not load.*\n$/);
    assert.deepEqual([status, stdout], [1, ""]);
  }
});

test("auto leaves a slow GPU alone", async (context) => {
  const { status, stderr, backends } = await splitMany(context, "slow");
  assert.deepEqual([status, backends], [0, ["cpu"]]);
  assert.doesNotMatch(stderr, /starting over/);
});

test("a GPU that was named is not replaced", async (context) => {
  const { status, stderr } = await splitMany(context, "lost", "--backend gpu");
  assert.equal(status, 1);
  assert.match(stderr, /^error: 0.npy: the GPU device was lost/m);
});

test("doctor gives the cause when the package is there but does not load", (context) => {
  const { stdout } = workspace(context).run("doctor", { NODE_OPTIONS, GPU_FAULT: "unloadable" });
  assert.match(stdout, /did not load \(GLIBC_2.34 not found\): it needs/);
  assert.doesNotMatch(stdout, /npm install webgpu/);
});

test("doctor --thorough calls every operation, and reports each that fails", async (context) => {
  const { json, run } = workspace(context);
  const engine = await openCpu({ threads: 1 });
  const operations = Object.keys(engine).filter(
    (name) => typeof engine[name] === "function" && name !== "dispose",
  );
  const passed = Object.fromEntries(operations.map((name) => [name, "ok"]));
  assert.deepEqual(json("doctor --thorough --backend cpu --threads 2").selfTest, passed);
  const { status, stdout } = run("doctor --thorough --backend gpu", {
    NODE_OPTIONS,
    GPU_FAULT: "lost",
  });
  assert.equal(stdout.match(/self-test: \w+ +failed: .*lost/g).length, operations.length);
  assert.equal(status, 1);
});

test("the thorough test tells a wrong count, cell or length from a rounding", () => {
  const result = {
    count: 5000,
    ids: Uint32Array.of(7, 9000),
    means: Float32Array.of(2, NaN, Infinity),
  };
  const differenceWith = (parts, tolerance = 1e-3) =>
    differenceOf({ ...result, ...parts }, result, tolerance);
  const rounded = { means: result.means.with(0, 2.0001) };
  assert.equal(differenceWith(rounded), undefined);
  assert.match(differenceWith(rounded, 0), /means.0 is 2.0/);
  assert.match(differenceWith({ count: 5001 }), /count is 5001, not 5000/);
  assert.match(differenceWith({ ids: Uint32Array.of(7, 9001) }), /ids.1 is 9001/);
  assert.match(differenceWith({ ids: Uint32Array.of(7) }), /ids has 1 values/);
  assert.match(differenceWith({ means: result.means.with(1, 0) }), /is 0, not NaN/);
  assert.match(differenceWith({ means: result.means.with(2, 9) }), /is 9, not Infinity/);
});
