// Workers belong to a whole program, so each of these tests runs one.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";

const PRELUDE = `
  import { createHash } from "node:crypto";
  import { once } from "node:events";
  import { mask, uniformCloud } from "./bench/workloads.js";
  const workers = [];
  process.on("worker", (worker) => workers.push(worker));
  const { openCpu } = await import("vicinal");
  const large = mask([1024, 1024], 0.4);
  async function digestOfAllJobs(engine) {
    const { labels } = await engine.label(large);
    const { data } = await engine.distanceTransform(large);
    const tree = await engine.buildOctree(uniformCloud(20_000));
    const { indices } = await tree.nearest("self", { k: 5 });
    tree.dispose();
    return createHash("sha256").update(labels.data).update(data).update(indices).digest("hex");
  }
  const report = (facts) => console.log(JSON.stringify(facts));
`;

/** Resolves to what the program reports, once it has ended by itself. */
async function runProgram(body, flags = []) {
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [...flags, "--input-type=module", "--eval", PRELUDE + body],
    { cwd: new URL("../..", import.meta.url), timeout: 60_000 },
  );
  return JSON.parse(stdout);
}

const reportJobsOn = (threads) => `
  const engine = await openCpu({ threads: ${threads} });
  const digest = await digestOfAllJobs(engine);
  report({ digest, threads: engine.info.threads, workers: workers.length });
`;

const { digest } = await runProgram(reportJobsOn(1));

test("one pool serves every job, and the script exits without disposing it", async () => {
  assert.deepEqual(await runProgram(reportJobsOn(4)), { digest, threads: 4, workers: 3 });
});

test("nothing that the engine leaves behind keeps a script alive", async () => {
  const resources = await runProgram(`
    const before = process.getActiveResourcesInfo();
    await digestOfAllJobs(await openCpu({ threads: 3 }));
    report(process.getActiveResourcesInfo().filter((name) => !before.includes(name)));
  `);
  assert.deepEqual(
    resources.filter((name) => /Timeout|Immediate|MessagePort|Worker/.test(name)),
    [],
  );
});

test("a small call starts no worker", async () => {
  const started = await runProgram(`
    await (await openCpu({ threads: 4 })).label(mask([256, 256], 0.4));
    await new Promise(setImmediate);
    report(workers.length);
  `);
  assert.equal(started, 0);
});

for (const [name, change] of [
  ["without SharedArrayBuffer", "delete globalThis.SharedArrayBuffer;"],
  ["without cross-origin isolation", "globalThis.crossOriginIsolated = false;"],
]) {
  test(`${name} there is one thread, and the same answer`, async () => {
    const facts = await runProgram(change + reportJobsOn(4));
    assert.deepEqual(facts, { digest, threads: 1, workers: 0 });
  });
}

test("where workers are forbidden, the calling thread does it all", async () => {
  const isStable = process.allowedNodeEnvironmentFlags.has("--permission");
  const flags = [isStable ? "--permission" : "--experimental-permission", "--allow-fs-read=*"];
  assert.deepEqual(await runProgram(reportJobsOn(4), flags), { digest, threads: 4, workers: 0 });
});

for (const [name, end] of [
  ["dispose ends", "engine.dispose();"],
  ["5 idle seconds end", "mock.timers.tick(5000);"],
]) {
  test(`${name} the workers, and a later call starts its own`, async () => {
    const facts = await runProgram(`
      const { mock } = await import("node:test");
      mock.timers.enable({ apis: ["setTimeout"] });
      const engine = await openCpu({ threads: 3 });
      await digestOfAllJobs(engine);
      await new Promise(setImmediate);
      const alive = setInterval(() => {}, 1000);
      const exits = workers.map((worker) => once(worker, "exit"));
      ${end}
      await Promise.all(exits);
      clearInterval(alive);
      const digest = await digestOfAllJobs(await openCpu({ threads: 2 }));
      report({ digest, ended: exits.length, workers: workers.length });
    `);
    assert.deepEqual(facts, { digest, ended: 2, workers: 3 });
  });
}

test("10,000 mixed calls, some refused or aborted, leak nothing", async () => {
  const { bytes, growth, outcomes } = await runProgram(
    `
    const engine = await openCpu({ threads: 2 });
    const [grid, points] = [mask([24, 31], 0.4), uniformCloud(100)];
    const abortMidway = (call) => {
      const controller = new AbortController();
      const result = call({ signal: controller.signal });
      queueMicrotask(() => controller.abort());
      return result;
    };
    const calls = [
      () => engine.label(grid, { minSize: 2 }),
      () => engine.regions(grid, { intensity: grid }),
      () => engine.fillHoles(grid),
      () => engine.voronoi(grid),
      () => engine.closing(grid, { radius: 2 }),
      () => engine.cluster(points, { radius: 0.2, minPoints: 3 }),
      () => engine.normals(points, { k: 6 }),
      async () => {
        const tree = await engine.buildOctree(points);
        await tree.within(points, { radius: 0.2 });
        tree.dispose();
      },
      () => engine.squaredDistanceTransform(grid, { spacing: [70_000, 70_000] }),
      () => abortMidway((options) => engine.buildOctree(points, options)),
    ];
    const outcomes = {};
    async function memoryAfter(count) {
      for (let call = 0; call < count; call++) {
        const name = await calls[call % calls.length]().then(() => "done", ({ name }) => name);
        outcomes[name] = (outcomes[name] ?? 0) + 1;
      }
      for (let round = 0; round < 3; round++) {
        await new Promise(setImmediate);
        gc();
      }
      const { heapUsed, external } = process.memoryUsage();
      return heapUsed + external;
    }
    const warm = await memoryAfter(2000);
    const growth = (await memoryAfter(8000)) - warm;
    report({ bytes: engine.memory.bytes, growth, outcomes });
    `,
    ["--expose-gc"],
  );
  assert.deepEqual(outcomes, { done: 8000, VicinalError: 1000, AbortError: 1000 });
  assert.equal(bytes, 0);
  assert.ok(growth < 2 ** 20, `memory grew by ${growth} bytes`);
});
