// A large shared result leaves the GPU as runs of equal words, if they are long enough.
import assert from "node:assert/strict";
import { test } from "node:test";
import { label } from "vicinal";
import { openGpu } from "vicinal/gpu";
import { openWithLimits } from "../../bench/limits.js";
import { balls, hash } from "../../bench/workloads.js";
import { sharedDevice, watch } from "../support/gpu.js";

const MEGABYTE = 2 ** 20;

/** Runs of random words, each of up to `longest` words. They end `bytes` from the start. */
function runsOf(bytes, longest) {
  const words = new Uint32Array(Math.ceil(bytes / 4));
  for (let at = 0, run = 1; at < words.length; run++)
    words.fill(hash(run), at, (at += 1 + (hash(~run) % longest)));
  return new Uint8Array(words.buffer, 0, bytes);
}

/** Sends the bytes to the GPU and back, into a dirty array. Returns the share that was mapped. */
async function mappedShare(context, gpu, data, Memory = SharedArrayBuffer) {
  const handle = await gpu.upload({ data, shape: [1, data.length] });
  let mapped = 0;
  watch(context, handle.buffer, "getMappedRange", ([, size]) => (mapped += size));
  const whole = new Uint8Array(new Memory(data.length + 10)).fill(7);
  await gpu.download(handle, { out: { data: whole.subarray(5, -5), shape: handle.shape } });
  handle.dispose();
  assert.equal(Buffer.compare(whole.subarray(5, -5), data), 0);
  assert.deepEqual([...whole.subarray(0, 5), ...whole.subarray(-5)], Array(10).fill(7));
  return mapped / data.length;
}

async function open(context, options) {
  const gpu = await openGpu({ device: await sharedDevice(), shared: true, threads: 4, ...options });
  context.after(() => gpu.dispose());
  return gpu;
}

for (const [tail, longest] of [
  [0, 2 ** 32],
  [1, 5000],
  [127, 16],
  [130, 60],
]) {
  test(`runs of up to ${longest} words arrive whole, in far fewer bytes`, async (context) => {
    const data = runsOf(17 * MEGABYTE + tail, longest);
    const share = await mappedShare(context, await open(context), data);
    assert.ok(share < 0.2, `${share} of the bytes were mapped`);
  });
}

for (const [title, longest, options, Memory] of [
  ["noise", 1],
  ["a plain array", 60, {}, ArrayBuffer],
  ["the result of an engine with one thread", 60, { threads: 1 }],
]) {
  test(`${title} is copied as it is`, async (context) => {
    const data = runsOf(17 * MEGABYTE, longest);
    const share = await mappedShare(context, await open(context, options), data, Memory);
    assert.ok(share >= 1 && share < 1.01, `${share} of the bytes were mapped`);
  });
}

test("each page of an array is sent in the way that suits it", async (context) => {
  const limits = { maxStorageBufferBindingSize: 16 * MEGABYTE };
  const gpu = await openWithLimits(await sharedDevice(), limits, { shared: true, threads: 4 });
  context.after(() => gpu.dispose());
  const data = runsOf(49 * MEGABYTE, 300);
  data.set(runsOf(16 * MEGABYTE, 1), 16 * MEGABYTE);
  const share = await mappedShare(context, gpu, data);
  assert.ok(share > 17 / 49 && share < 20 / 49, `${share} of the bytes were mapped`);
});

test("labels in a new shared array are those of the CPU", async (context) => {
  const grid = balls([2051, 2049], 3000, 12);
  const [found, expected] = [await (await open(context)).label(grid), await label(grid)];
  assert.equal(found.count, expected.count);
  assert.ok(found.labels.data.every((value, at) => value === expected.labels.data[at]));
});
