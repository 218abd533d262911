// Results in shared memory, which the workers fill themselves, equal those that the caller copies.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openCpu } from "vicinal";
import { balls, uniformCloud } from "../../bench/workloads.js";

const SHAPE = [67, 131, 127];

function inSharedMemory(values, skipped = 0) {
  const copy = new values.constructor(new SharedArrayBuffer(values.byteLength + 8 * skipped));
  copy.set(values, skipped);
  return copy.subarray(skipped, skipped + values.length);
}

/** The typed arrays of a result, by their paths. */
function arraysOf(result, path = "") {
  if (ArrayBuffer.isView(result)) return [[path, result]];
  if (typeof result !== "object") return [];
  return Object.entries(result).flatMap(([name, part]) => arraysOf(part, `${path}.${name}`));
}

function assertSameBytes(found, wanted, call) {
  const bytesOf = ({ buffer, byteOffset, byteLength }) =>
    Buffer.from(buffer, byteOffset, byteLength);
  const others = new Map(arraysOf(wanted));
  assert.ok(others.size > 0, call);
  for (const [path, values] of arraysOf(found)) {
    assert.ok(bytesOf(values).equals(bytesOf(others.get(path))), call + path);
  }
}

test("every kind of grid call gives the same in shared memory, from any input", async () => {
  const [plain, shared] = [
    await openCpu({ threads: 1 }),
    await openCpu({ threads: 3, shared: true }),
  ];
  const mask = balls(SHAPE, 60, 7);
  const calls = {
    label: {},
    split: {},
    fillHoles: {},
    clearBorder: {},
    distanceTransform: { multiLabel: true },
    voronoi: {},
    signedDistance: {},
    dilate: { radius: 2 },
    smooth: { sigma: 1 },
    subtractBackground: { radius: 2 },
    thickness: {},
    geodesicDistance: { from: balls(SHAPE, 9, 3) },
    regions: { shapes: true, intensity: { ...mask, data: inSharedMemory(mask.data) } },
  };
  for (const [name, options] of Object.entries(calls)) {
    const wanted = await plain[name](mask, options);
    // The offset puts the input out of step with the slots.
    const found = await shared[name]({ ...mask, data: inSharedMemory(mask.data, 3) }, options);
    assertSameBytes(found, wanted, name);
    for (const [path, { buffer }] of arraysOf(found)) {
      assert.equal(buffer instanceof SharedArrayBuffer, name !== "regions", name + path);
    }
    if (name !== "label") continue;
    found.labels.data.fill(7);
    assertSameBytes(
      await (await openCpu({ threads: 3 })).label(mask, { out: found }),
      wanted,
      "out",
    );
  }
  await assert.rejects(openCpu({ shared: 1 }), { option: "shared" });
});

test("labels are narrowed alike by the workers and by the caller", async () => {
  const mask = balls([1031, 2053], 900, 9);
  const { labels, count } = await (await openCpu({ threads: 1 })).label(mask);
  assert.ok(count > 255);
  for (const shared of [false, true]) {
    const engine = await openCpu({ threads: 3, shared });
    const { data } = (await engine.label(mask, { dtype: "smallest" })).labels;
    assertSameBytes({ data }, { data: Uint16Array.from(labels.data) }, "uint16");
    const few = { minSize: 600 };
    const [wide, narrow] = [
      await engine.label(mask, few),
      await engine.label(mask, { ...few, dtype: "uint8" }),
    ];
    assert.ok(wide.count > 9);
    assertSameBytes(
      { data: narrow.labels.data },
      { data: Uint8Array.from(wide.labels.data) },
      "uint8",
    );
    assert.equal(data.buffer instanceof SharedArrayBuffer, shared);
  }
});

test("searches and clusters give the same in shared memory", async () => {
  const points = uniformCloud(40_000);
  const results = [];
  for (const options of [{ threads: 1 }, { threads: 3, shared: true }]) {
    const engine = await openCpu(options);
    const tree = await engine.buildOctree(points);
    results.push([
      await tree.nearest("self", { k: 9 }),
      await engine.cluster(tree, { radius: 0.02 }),
    ]);
    tree.dispose();
  }
  assertSameBytes(results[1], results[0], "points");
  assert.ok(arraysOf(results[1]).every(([, { buffer }]) => buffer instanceof SharedArrayBuffer));
});

test("a loop does not keep the shared results that it has dropped", async () => {
  const engine = await openCpu({ threads: 3, shared: true });
  const mask = balls([4096, 4096], 100, 50);
  const before = process.memoryUsage.rss();
  for (let call = 0; call < 24; call++) await engine.label(mask);
  const results = (process.memoryUsage.rss() - before) / (4 * mask.data.length);
  assert.ok(results < 6, `${results} results are held`);
});

test("large plain results, whose pages other threads map first, lose no value", async () => {
  const [alone, team] = [await openCpu({ threads: 1 }), await openCpu({ threads: 3 })];
  const mask = balls([4099, 4101], 200, 150);
  const calls = {
    label: (cpu) => cpu.label(mask),
    narrow: (cpu) => cpu.label(mask, { dtype: "smallest" }),
    distance: (cpu) => cpu.distanceTransform(mask),
    nearest: async (cpu) =>
      (await cpu.buildOctree(uniformCloud(70_000))).nearest("self", { k: 64 }),
  };
  for (const [name, call] of Object.entries(calls)) {
    assertSameBytes(await call(team), await call(alone), name);
  }
  for (const cpu of [alone, team]) cpu.dispose();
});

test("the workers look up expanded labels of every width as the caller does", async () => {
  const [plain, shared] = [
    await openCpu({ threads: 1 }),
    await openCpu({ threads: 3, shared: true }),
  ];
  const { data, shape } = balls([1031, 2053], 900, 9, true);
  for (const values of [new Uint8Array(data), new Int16Array(data), data, new Float64Array(data)]) {
    assertSameBytes(
      await shared.expandLabels({ data: inSharedMemory(values, 3), shape }, { distance: 5 }),
      await plain.expandLabels({ data: values, shape }, { distance: 5 }),
      values.constructor.name,
    );
  }
});
