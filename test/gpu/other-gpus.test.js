// What other GPUs and compilers do: take long over a submission, and reorder float arithmetic.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openCpu } from "vicinal";
import { openGpu } from "vicinal/gpu";
import { cloudOf, spiral, uniformCloud } from "../../bench/workloads.js";
import { inPacedParts } from "../../dist/gpu/pacing.js";
import { assertClose, assertSame } from "../support/checks.js";
import { defaultDevice, openLimitedGpu, watch } from "../support/gpu.js";

const cpu = await openCpu({ threads: 1 });

test("parts follow the time of the last, on a fast and on a slow GPU", async (context) => {
  let now = 0;
  context.mock.method(performance, "now", () => now);
  const partsAt = async (millisecondsEach) => {
    const parts = [];
    const job = { flush() {}, settle: () => (now += parts.at(-1) * millisecondsEach) };
    await inPacedParts(job, 2000, 2, (start, count) => {
      assert.equal(
        start,
        parts.reduce((sum, part) => sum + part, 0),
      );
      parts.push(count);
    });
    return parts;
  };
  assert.deepEqual(await partsAt(2 ** -10), [2, 512, 1486]);
  assert.deepEqual(await partsAt(0.125), [2, 512, 800, 686]);
  assert.deepEqual(await partsAt(256), [2, ...Array(1998).fill(1)]);
});

test("a search by radius starts with a share of its queries, and answers all", async (context) => {
  const [gpu, cloud] = [await openLimitedGpu(), uniformCloud(100_003)];
  const [own, reference] = [await gpu.buildOctree(cloud), await cpu.buildOctree(cloud)];
  const groups = [];
  const pass = gpu.device.createCommandEncoder().beginComputePass();
  watch(context, pass, "dispatchWorkgroups", ([count]) => groups.push(count));
  const options = { radius: 0.02 };
  assertSame(await own.count("self", options), await reference.count("self", options));
  assert.ok(groups.length > 1 && groups[0] * 64 < 50_000, `the dispatches had ${groups} groups`);
  gpu.dispose();
});

test("a long flood goes out a few rounds at a time", async (context) => {
  const [gpu, way] = [await openLimitedGpu(), spiral([100, 100])];
  const from = { data: way.data.map((_, cell) => +(cell === 0)), shape: way.shape };
  // With a clock that stands still, every batch seems quick, and so the next is longer.
  context.mock.method(performance, "now", () => 0);
  const dispatches = [0];
  const pass = gpu.device.createCommandEncoder().beginComputePass();
  watch(context, pass, "dispatchWorkgroups", () => dispatches[dispatches.length - 1]++);
  watch(context, gpu.device.queue, "submit", () => dispatches.push(0));
  const found = await gpu.geodesicDistance(way, { from });
  context.mock.restoreAll();
  assertSame(found.data, (await cpu.geodesicDistance(way, { from })).data);
  assert.equal(Math.max(...dispatches), 32, String(dispatches));
  gpu.dispose();
});

test("normals 500 km out hold where a compiler adds the mean to the query first", async (context) => {
  // The shared device may have compiled this shader already.
  const gpu = await openGpu({ device: await defaultDevice() });
  let rewritten = 0;
  watch(context, gpu.device, "createShaderModule", ([descriptor]) => {
    descriptor.code = descriptor.code.replace("fineOffset(position) - mean", () => {
      rewritten++;
      return "roughAt(position) - (query + mean)";
    });
  });
  // The second patch keeps the tree's own origin away from the first.
  const cloud = cloudOf(1500, (x, y, z, index) => [
    (index % 2 ? 5e5 : -5e5) + 4 * x,
    4 * y,
    x + 0.3 * z,
  ]);
  const [found, expected] = [
    await gpu.normals(cloud, { k: 12 }),
    await cpu.normals(cloud, { k: 12 }),
  ];
  assert.equal(rewritten, 1);
  assertClose(found.curvature, expected.curvature, "curvature", () => 1);
  gpu.dispose();
});
