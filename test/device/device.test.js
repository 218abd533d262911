// The ways in which WebGPU and Dawn fail silently, crash or slow down.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { label } from "vicinal";
import { openGpu } from "vicinal/gpu";
import { isEngineFailure } from "../../dist/core/errors.js";
import { hash, mask } from "../../bench/workloads.js";
import { assertRefused, assertSame } from "../support/checks.js";
import { defaultDevice, watch } from "../support/gpu.js";
import { runScript } from "../support/script.js";

const ON_LINUX = { skip: process.platform !== "linux" && "only Vulkan's drivers can be hidden" };

const gpu = await openGpu();
after(() => gpu.dispose());
const image = mask([60, 70], 0.5);
const expected = await label(image);

test("a script survives garbage collection, and exits with its engine undisposed", () => {
  const { status, stdout, stderr } = runScript(`
    import { openGpu } from "vicinal/gpu";
    const gpu = await openGpu();
    const grid = { data: Uint8Array.of(1, 0, 1), shape: [1, 3] };
    const collect = async () => {
      for (let turn = 0; turn < 5; turn++) await new Promise((done) => setTimeout(done, 5, gc()));
    };
    await collect();
    await gpu.upload({ data: new Uint8Array(2 ** 24), shape: [4096, 4096] }).then(() => {});
    const held = gpu.memory.bytes;
    await collect();
    console.log(held - gpu.memory.bytes >= 2 ** 24, (await gpu.label(grid)).count);
  `);
  assert.equal(status, 0, stderr);
  assert.equal(stdout.trim(), "true 2");
});

test("without a driver, opening is refused", ON_LINUX, () => {
  const source = `
    import { openGpu } from "vicinal/gpu";
    await openGpu().catch(({ name, code }) => console.log(name, code));
  `;
  const hidden = { VK_DRIVER_FILES: "/dev/null", __EGL_VENDOR_LIBRARY_FILENAMES: "/dev/null" };
  assert.equal(runScript(source, hidden).stdout.trim(), "VicinalError no-gpu");
});

test("the engine asks for the adapter's limits, and takes a borrowed device's as they are", async () => {
  const device = await defaultDevice();
  const borrowing = await openGpu({ device });
  assert.equal(borrowing.info.limits.maxComputeWorkgroupStorageSize, 16_384);
  assert.ok(gpu.info.limits.maxComputeWorkgroupStorageSize > 16_384);
  borrowing.dispose();
  await assertRefused(() => borrowing.label(image), "invalid-input", /disposed/);
  assert.deepEqual(await (await openGpu({ device })).label(image), expected);
});

test("shared memory crosses both ways in pieces of the staging ring", async (context) => {
  const data = new Uint8Array(new SharedArrayBuffer(4099 * 4099));
  for (let at = 0; at < data.length; at++) data[at] = hash(at);
  const mapped = [];
  const sample = gpu.device.createBuffer({ size: 4, usage: 1 });
  watch(context, sample, "mapAsync", ([, , size]) => mapped.push(size));
  const grid = await gpu.upload({ data, shape: [4099, 4099] });
  assert.equal(Buffer.compare((await gpu.download(grid)).data, data), 0);
  assert.equal(Math.max(...mapped), 4 * 2 ** 20);
  grid.dispose();
});

test("a pass of more than 65,535 workgroups reaches its last item", async () => {
  const side = 4100;
  const data = new Uint8Array(side * side);
  for (let at = 0; at < data.length; at += 7) data[at] = at % 251;
  const whole = await gpu.upload({ data, shape: [side, side] });
  const backwards = { stride: [-side, -1], offset: data.length - 1 };
  const view = gpu.wrap(whole.buffer, { shape: [side, side], dtype: "uint8", ...backwards });
  assert.equal(Buffer.compare((await gpu.download(view)).data, data.reverse()), 0);
  whole.dispose();
});

test("a repeated call creates nothing, and waits for the GPU once", async (context) => {
  const grid = await gpu.upload(image);
  const out = await gpu.label(grid);
  const seen = [];
  for (const kind of ["Buffer", "BindGroup", "ComputePipelineAsync"]) {
    watch(context, gpu.device, `create${kind}`, () => seen.push(kind));
  }
  watch(context, grid.buffer, "mapAsync", () => seen.push("wait"));
  await gpu.label(grid, { out });
  assert.deepEqual(seen, ["wait"]);
});

test("opening compiles nothing, and a call compiles its passes side by side", async (context) => {
  const seen = [];
  watch(context, gpu.device, "createComputePipelineAsync", () => seen.push("compile"));
  // The engines of one device share what it has compiled, so this takes a new one.
  const fresh = await openGpu();
  const grid = await fresh.upload(image);
  assert.deepEqual(seen, []);
  const running = fresh.label(grid);
  await new Promise(setImmediate);
  const started = seen.length;
  await running;
  assert.ok(started > 1 && started === seen.length);
  fresh.dispose();
});

test("work that WebGPU refuses is an error, not zeros, and the engine goes on", async () => {
  const buffer = gpu.device.createBuffer({ size: 64, usage: 128 });
  const grid = gpu.wrap(buffer, { shape: [8, 8], dtype: "uint8" });
  buffer.destroy();
  await assertRefused(() => gpu.label(grid), "invalid-input", /WebGPU refused/);
  await assert.rejects(gpu.label(grid), isEngineFailure);
  assert.deepEqual(await gpu.label(image), expected);
});

test("a lost device rejects running and later calls, and a new engine works", async () => {
  const doomed = await openGpu();
  const grid = await doomed.upload(image);
  const running = doomed.download(grid);
  await null;
  doomed.device.destroy();
  await assertRefused(() => running, "device-lost", /new engine/);
  await assertRefused(() => doomed.label(image), "device-lost", /new engine/);
  doomed.dispose();
  const fresh = await openGpu();
  assertSame((await fresh.download(await fresh.upload(image))).data, image.data);
  fresh.dispose();
});

test("a profile names each pass with its time", async () => {
  const { result, passes } = await gpu.profile(() => gpu.label(image));
  assert.deepEqual(result, expected);
  assert.deepEqual([passes[0].name, passes.at(-1).name], ["merge-tiles", "paint"]);
  assert.ok(passes.every(({ milliseconds }) => milliseconds > 0));
});
