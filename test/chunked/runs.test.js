// Runs on one machine that are cut off, resumed and refused.
import assert from "node:assert/strict";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import * as memory from "vicinal";
import * as chunked from "vicinal/chunked";
import { readCloud, readGrid } from "vicinal/node";
import { mask, multiValued, siteMask } from "../../bench/workloads.js";
import { assertRefused, assertSame } from "../support/checks.js";
import { scratchFolder } from "../support/files.js";
import { startCommand, until } from "./processes.js";
import { writeStore, writeTiles } from "./stores.js";

const GRID = multiValued([8, 12, 15], 0.4);
const chunks = [4, 4, 5];

function setUp(context, grid = GRID) {
  const folder = scratchFolder(context);
  const [input, output] = [
    writeStore(join(folder, "in.zarr"), grid, chunks),
    join(folder, "out.zarr"),
  ];
  return { folder, input, output, partial: `${output}.partial` };
}

async function assertLabelled(output, grid = GRID, options) {
  assertSame(
    (await readGrid(output)).data,
    (await memory.label(grid, options)).labels.data,
    "labels",
  );
}

/** Aborts a call once its progress has passed `fraction`. */
async function interrupt(call, fraction) {
  const controller = new AbortController();
  const onProgress = (done) => done > fraction && controller.abort("enough");
  await assert.rejects(
    call({ signal: controller.signal, onProgress }),
    (reason) => reason === "enough",
  );
}

function watchChildren(context, onChild) {
  const listener = ({ process }) => onChild(process);
  subscribe("child_process", listener);
  context.after(() => unsubscribe("child_process", listener));
}

test("paths may be file URLs", async (context) => {
  const { folder, input, output } = setUp(context);
  const [grid, tiles] = [input, join(folder, "tiles")].map((path) => pathToFileURL(path));
  const table = await chunked.regions(grid, { intensity: grid, output: pathToFileURL(output) });
  await assertLabelled(output);
  assert.deepEqual(table.intensity, (await memory.regions(GRID, { intensity: GRID })).intensity);
  assert.ok(table.intensity);
  await writeTiles(fileURLToPath(tiles), [20, 30]);
  const scratch = pathToFileURL(join(folder, "state"));
  assert.equal((await chunked.cluster(tiles, { radius: 1, scratch })).points, 50);
});

test("a killed submitter resumes, and redoes no finished task", async (context) => {
  const grid = mask([16, 24, 30], 0.12);
  const { folder, input, output, partial } = setUp(context, grid);
  const args = ["label", input, "-o", output, "--chunks", "2,4,5", "--workers", "1"];
  const first = startCommand(context, args);
  const inRun = (name) =>
    (fs.existsSync(partial) ? fs.readdirSync(partial) : [])
      .map((run) => join(partial, run, name))
      .find(fs.existsSync);
  await until(() => inRun("done/paint/1"), "a painted chunk");
  await first.kill();
  assert.ok(!fs.existsSync(output));
  for (const path of [partial, inRun("result")])
    await assert.rejects(readGrid(path), { name: "VicinalError" });
  const painted = fs.statSync(inRun("result/c/0/0/1"));

  const second = startCommand(context, args);
  assert.equal(await second.ended, 0, second.text);
  assert.equal(fs.statSync(join(output, "c/0/0/1")).mtimeMs, painted.mtimeMs);
  assert.deepEqual(fs.readdirSync(folder), ["in.zarr", "out.zarr"]);
  await assertLabelled(output, grid);
});

test("a second run on one output is refused by name, unless the first has died", async (context) => {
  const { folder, input, output, partial } = setUp(context);
  const run = (options) => chunked.label(input, { output, chunks, workers: 1, ...options });
  let second;
  const busy = new RegExp(`process ${process.pid} on .* is at work in .*out.zarr.partial`);
  await run({ onProgress: () => (second ??= assertRefused(run, "invalid-input", busy)) });
  await second;
  await assertLabelled(output);

  await interrupt(run, 0.1);
  const elsewhere = join(partial, ".vicinal-claim-0a-7-far.example");
  fs.writeFileSync(elsewhere, "");
  await assertRefused(run, "invalid-input", /process 7 on far.example/);
  fs.utimesSync(elsewhere, 1e9, 1e9);
  await run();
  assert.deepEqual(fs.readdirSync(folder), ["in.zarr", "out.zarr"]);
});

test("a worker that is killed in mid-task is replaced", async (context) => {
  const { input, output } = setUp(context);
  const children = [];
  watchChildren(context, (child) => children.push(child));
  // The next task is sent before this runs.
  const onProgress = (done) => done > 0.5 && setImmediate(() => children[0].kill("SIGKILL"));
  await chunked.label(input, { output, chunks, workers: 1, onProgress });
  assert.equal(children.length, 2);
  await assertLabelled(output);
});

test("a task that keeps failing fails the run with its cause", async (context) => {
  const { input, output } = setUp(context);
  let started = 0;
  watchChildren(context, (child) => (started++, setImmediate(() => child.kill("SIGKILL"))));
  const run = (options) => () => chunked.label(input, { output, chunks, ...options });
  await assertRefused(run({ workers: 1 }), "device-lost", /task 0 of "scan" failed: its process/);
  assert.equal(started, 3);

  fs.rmSync(`${output}.partial`, { recursive: true });
  fs.writeFileSync(join(input, "1.0.0"), "cut");
  await assertRefused(run(), "corrupt-file", /task 9 of "scan" failed: .*chunk 1.0.0/);
  assert.ok(!fs.existsSync(output));
});

test("every call resumes from every stage", async (context) => {
  const { folder, input, output } = setUp(context);
  const points = await writeTiles(join(folder, "tiles"), [150, 150]);
  const dbscan = { radius: 0.5, minPoints: 3, minSize: 4 };
  const written = async () => (await readGrid(output)).data;
  const clustered = async () => (await readCloud(join(output, "tile-9.las"))).attributes.cluster;
  for (const [call, result, expected] of [
    [
      (run) => chunked.regions(input, { ...run, output, chunks }),
      written,
      (await memory.label(GRID)).labels.data,
    ],
    [
      (run) => chunked.signedDistance(input, { ...run, output, chunks }),
      written,
      (await memory.signedDistance(GRID)).data,
    ],
    [
      (run) => chunked.cluster(join(folder, "tiles"), { ...run, ...dbscan, output }),
      clustered,
      (await memory.cluster(points, dbscan)).labels.slice(150),
    ],
  ]) {
    for (const fraction of [0.1, 0.28, 0.31, 0.45, 0.6, 0.72, 0.98])
      await interrupt(call, fraction);
    const fractions = [];
    await call({ onProgress: (done) => fractions.push(done) });
    assert.ok(fractions[0] > 0.98 && fractions.at(-1) === 1);
    assertSame(await result(), expected);
  }
});

test("a run refuses to resume on changed options or input", async (context) => {
  const { input, output, partial } = setUp(context);
  const asked = { output, chunks, range: [2n, Infinity] };
  const run = (options) => () => chunked.label(input, { ...asked, ...options });
  await interrupt((options) => run(options)(), 0.1);
  await assertRefused(run({ range: [2, 3] }), "invalid-input", /differs in range: .*delete/);
  await assertRefused(run({ chunks: [8, 4, 5], minSize: 2 }), "invalid-input", /chunks, minSize/);
  await assertRefused(() => chunked.regions(input, asked), "invalid-input", /differs in call/);
  await run({ memory: "1GB" })();
  await assertLabelled(output, GRID, { range: asked.range });

  await interrupt((options) => run(options)(), 0.1);
  fs.utimesSync(join(input, "0.0.0"), 1, 1);
  await assertRefused(run(), "invalid-input", /input has changed/);
  fs.rmSync(partial, { recursive: true });
  const onProgress = (done) => done > 0.5 && fs.utimesSync(join(input, "0.0.0"), 2, 2);
  await assertRefused(run({ onProgress }), "invalid-input", /changed during the run/);
  await assertLabelled(output, GRID, { range: asked.range });
});

/** Puts a stored run beside the output, and gives the input the times that it had then. */
function restore(fixture, input, place) {
  for (const name of fs.readdirSync(input)) fs.utimesSync(join(input, name), 1e9, 1e9);
  fs.cpSync(fileURLToPath(new URL(`fixtures/${fixture}`, import.meta.url)), place, {
    recursive: true,
  });
}

test("a run that version 1 left unfinished starts again and finishes", async (context) => {
  const grid = multiValued([2, 4, 10], 0.6);
  const { input, output, partial } = setUp(context, grid);
  const run = (options) =>
    chunked.regions(input, { output, chunks: [2, 4, 5], minSize: 2, ...options });
  restore("version-1.partial", input, partial);
  const state = fs.readFileSync(join(partial, "state.json"), "utf8");
  for (const [text, code, message] of [
    [state.replace('"version": 1', '"version": 99'), "unsupported-format", /version 99/],
    [state.slice(0, 90), "corrupt-file", /damaged: delete/],
  ]) {
    fs.writeFileSync(join(partial, "state.json"), text);
    await assertRefused(run, code, message);
  }
  fs.writeFileSync(join(partial, "state.json"), state);
  const notices = [];
  const table = await run({ onNotice: (text) => notices.push(text) });
  assert.match(notices.join("\n"), /^starting again: an earlier release[^\n]*$/);
  assertSame(table.centroid, (await memory.regions(grid, { minSize: 2 })).centroid);
  await assertLabelled(output, grid, { minSize: 2 });
});

test("distances that versions 1 and 2 left unfinished finish exactly", async (context) => {
  for (const [fixture, place, shape, spacing] of [
    ["version-1-distance.partial", "out.zarr.partial", [8, 6, 7], [Math.PI, 0.7071, 1]],
    ["version-2-distance", ".", [4, 6, 7], undefined],
  ]) {
    const grid = siteMask(shape, 0.05);
    const { folder, input, output } = setUp(context, grid);
    restore(fixture, input, join(folder, place));
    await chunked.distanceTransform(input, { output, chunks, spacing });
    assertSame(
      (await readGrid(output)).data,
      (await memory.distanceTransform(grid, { spacing })).data,
    );
    assert.deepEqual(fs.readdirSync(folder).sort(), ["in.zarr", "out.zarr"]);
  }
});

function labelSmoothed(input, sigma, options) {
  return chunked.prepared(input, { ...options, smooth: { sigma } }, ({ path, options: own }) =>
    chunked.label(path, { ...options, ...own, threshold: 1.2 }),
  );
}

test("a grid that version 2 smoothed is smoothed again", async (context) => {
  const values = multiValued([2, 4, 10], 0.6);
  const grid = { ...values, data: Float32Array.from(values.data) };
  const { folder, input, output } = setUp(context, grid);
  restore("version-2-smooth", input, folder);
  const fractions = [];
  const onProgress = (done) => fractions.push(done);
  await labelSmoothed(input, 1, { output, chunks: [2, 4, 5], onProgress });
  assert.equal(fractions[0], 0);
  await assertLabelled(output, await memory.smooth(grid, { sigma: 1 }), { threshold: 1.2 });
  assert.deepEqual(fs.readdirSync(folder).sort(), ["in.zarr", "out.zarr"]);
});

test("the stores of an interrupted filter go with the next run, whatever its filters", async (context) => {
  const { folder, input, output } = setUp(context);
  for (const next of [
    () => labelSmoothed(input, 2, { output, chunks }),
    () => chunked.label(input, { output, chunks }),
  ]) {
    await interrupt((run) => labelSmoothed(input, 1, { ...run, output, chunks }), 0.2);
    assert.ok(fs.readdirSync(folder).some((name) => name.startsWith("out.zarr.partial-")));
    await next();
    assert.deepEqual(fs.readdirSync(folder).sort(), ["in.zarr", "out.zarr"]);
  }
});

test("a chain of filters resumes in whichever step it was cut off", async (context) => {
  const { folder, input, output } = setUp(context);
  const steps = { smooth: { sigma: 1 }, subtractBackground: { radius: 2 }, otsu: true };
  const notices = [];
  const run = (more) => {
    const options = { output, chunks, onNotice: (text) => notices.push(text), ...more };
    return chunked.prepared(input, { ...options, ...steps }, ({ path, threshold, options: own }) =>
      chunked.label(path, { ...options, ...own, threshold }),
    );
  };
  for (const fraction of [0.1, 0.35, 0.85]) await interrupt(run, fraction);
  await run();
  assert.equal(notices.filter((text) => text.startsWith("resuming")).length, 3);
  const even = await memory.subtractBackground(
    await memory.smooth(GRID, steps.smooth),
    steps.subtractBackground,
  );
  await assertLabelled(output, even, { threshold: memory.otsu(even) });
  assert.deepEqual(fs.readdirSync(folder).sort(), ["in.zarr", "out.zarr"]);
});

test("labels are written as uint64 once the count needs it", async (context) => {
  const { input, output, partial } = setUp(context);
  const run = (options) => chunked.label(input, { output, chunks, ...options });
  const home = () => join(partial, JSON.parse(fs.readFileSync(join(partial, "state.json"))).run);
  const controller = new AbortController();
  const onProgress = () => fs.existsSync(join(home(), "total/0")) && controller.abort();
  await assert.rejects(run({ signal: controller.signal, onProgress }), { name: "AbortError" });
  // As if 2³² components had come before these. A record's values follow its header.
  for (const name of [
    "total/0",
    ...fs.readdirSync(join(home(), "numbers")).map((n) => `numbers/${n}`),
  ]) {
    const record = fs.readFileSync(join(home(), name));
    for (let at = 4 + record.readUInt32LE(); at < record.length; at += 8) {
      record.writeDoubleLE(record.readDoubleLE(at) + 2 ** 32, at);
    }
    fs.writeFileSync(join(home(), name), record);
  }
  assert.equal((await run()).dtype, "uint64");
  const { data } = (await memory.label(GRID)).labels;
  const expected = BigUint64Array.from(data, (label) => BigInt(label && label + 2 ** 32));
  assertSame((await readGrid(output)).data, expected);
});

test("nothing but an earlier result is replaced", async (context) => {
  const { folder, input, output, partial } = setUp(context);
  const run = (options) => () => chunked.label(input, options);
  for (const path of [input, folder, join(input, "labels.zarr")]) {
    await assertRefused(run({ output: path }), "invalid-input", /overlaps the input/);
  }
  await assertRefused(
    run({ output: writeStore(join(folder, "other.zarr"), GRID, chunks) }),
    "invalid-input",
    /something other/,
  );
  fs.mkdirSync(partial);
  fs.writeFileSync(join(partial, "notes.txt"), "mine");
  await assertRefused(run({ output }), "invalid-input", /something other/);
  await assertRefused(run({ scratch: partial }), "invalid-input", /something other/);
  assert.deepEqual(fs.readdirSync(partial), ["notes.txt"]);
});

test("wrong options and sizes are refused before any work", async (context) => {
  const { folder, input, output } = setUp(context);
  const huge = writeStore(
    join(folder, "huge.zarr"),
    { data: new Uint8Array(0), shape: [0, 9, 9] },
    [512, 512, 512],
  );
  const metadata = fs.readFileSync(join(huge, "zarr.json"), "utf8");
  fs.writeFileSync(join(huge, "zarr.json"), metadata.replace("[0,9,9]", "[4096,4096,4096]"));
  for (const [call, path, options, code, message] of [
    ["label", input, { colour: 1 }, "invalid-input", /colour/],
    ["label", input, { connectivity: 4 }, "invalid-input", /is for images/],
    ["label", input, { chunks: [4, 4] }, "invalid-input", /chunks must be 3/],
    ["label", input, { memory: "lots" }, "invalid-input", /memory must be/],
    ["label", input, { output: join(folder, "no/out.zarr") }, "invalid-input", /cannot write/],
    ["label", folder, {}, "unsupported-format", /no whole Zarr/],
    ["label", huge, { memory: "300MB" }, "too-large", /chunks of 512 × 512 × 512.*raise memory/],
    ["label", huge, { chunks: [4, 4, 4] }, "too-large", /more than 2²⁴ chunks/],
    ["regions", input, { intensity: huge }, "invalid-input", /same shape/],
    ["distanceTransform", input, { output: undefined }, "invalid-input", /give output/],
    ["distanceTransform", huge, { memory: "300MB" }, "too-large", /raise memory/],
    ["cluster", input, { radius: 1, output: undefined }, "invalid-input", /no .las or .laz/],
  ]) {
    await assertRefused(() => chunked[call](path, { output, ...options }), code, message);
  }
  await assertRefused(() => readGrid(huge), "too-large", /vicinal\/chunked/);
  assert.deepEqual(fs.readdirSync(folder), ["huge.zarr", "in.zarr"]);
  assert.deepEqual(["2GB", "1.5 gib", "500M", 3e6].map(chunked.memoryBudget), [
    2e9,
    1.5 * 2 ** 30,
    5e8,
    3e6,
  ]);
});

test("the stores of a live run outlast another run on its output", async (context) => {
  const { input, output } = setUp(context);
  await chunked.prepared(input, { output, smooth: { sigma: 1 } }, async ({ path }) => {
    await chunked.label(input, { output, chunks });
    assertSame((await readGrid(path)).data, (await memory.smooth(GRID, { sigma: 1 })).data);
  });
});
