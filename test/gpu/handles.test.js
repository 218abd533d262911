// What holds of handles beside the operations on them, which test/operations checks. The CPU engine
// gives the expected values.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { openCpu } from "vicinal";
import { openGpu } from "vicinal/gpu";
import { mask, scanCloud, uniformCloud } from "../../bench/workloads.js";
import { assertAgree, assertRefused } from "../support/checks.js";
import { downloaded, openLimitedGpu, watch } from "../support/gpu.js";

const [cpu, gpu] = [await openCpu({ threads: 1 }), await openLimitedGpu()];
after(() => gpu.dispose());
const image = mask([52, 68], 0.45, 2);
const cloud = uniformCloud(400);

test("results go where the queries are", async () => {
  const queries = uniformCloud(40).map((value) => 1 - value);
  const expected = await (await cpu.buildOctree(cloud)).nearest(queries, { k: 8 });
  const onGpu = await gpu.buildOctree(await gpu.uploadPoints(cloud));
  assertAgree(await onGpu.nearest(queries, { k: 8 }), expected);
  const ofHost = await gpu.buildOctree(cloud);
  const found = await ofHost.nearest(await gpu.uploadPoints(queries), { k: 8 });
  assertAgree(await gpu.download(found.indices), expected.indices);
});

test("a chain of calls uploads once and downloads once", async (context) => {
  const large = mask([200, 200], 0.2, 3);
  const transfers = [];
  const sample = gpu.device.createBuffer({ size: 4, usage: 1 });
  watch(context, sample, "mapAsync", ([, , size]) => size > 64 && transfers.push(size));
  const chain = async (engine, grid) => {
    const { labels } = await engine.label(grid, { minSize: 10 });
    const depth = await engine.distanceTransform(labels);
    const cores = await engine.label(depth, { threshold: 1 });
    return engine.expandLabels(cores.labels, { distance: 3 });
  };
  const result = await gpu.download(await chain(gpu, await gpu.upload(large)));
  assert.deepEqual(transfers, [40_000, 160_000]);
  assertAgree(result, await chain(cpu, large));
});

function bufferOf(data) {
  const size = data.byteLength;
  const buffer = gpu.device.createBuffer({ size, usage: 128, mappedAtCreation: true });
  new data.constructor(buffer.getMappedRange()).set(data);
  buffer.unmap();
  return buffer;
}

test("a caller's buffer is read with its padded rows, and stays the caller's", async () => {
  const view = { shape: [50, 61], stride: [68, 1], offset: 70 };
  const buffer = bufferOf(image.data);
  gpu.wrap(buffer, { ...view, dtype: "uint8" }).dispose();
  const found = await gpu.label(gpu.wrap(buffer, { ...view, dtype: "uint8" }));
  assertAgree(await downloaded(gpu, found), await cpu.label({ ...view, data: image.data }));

  const positions = scanCloud(100);
  const clusters = await gpu.cluster(gpu.wrapPoints(bufferOf(positions), { stride: 4 }), {
    radius: 2,
  });
  const expected = await cpu.cluster({ positions, stride: 4 }, { radius: 2 });
  assertAgree(await downloaded(gpu, clusters), expected);
});

test("a wrong handle is refused by name", async () => {
  const [grid, points] = [await gpu.upload(image), await gpu.uploadPoints(cloud)];
  const other = await openGpu();
  const labels = await gpu.upload({ data: new Uint32Array(4), shape: [2, 2] });
  for (const [call, message] of [
    [() => gpu.label(points), /must be a GpuGrid/],
    [() => gpu.cluster(grid, { radius: 1 }), /must be a GpuCloud/],
    [() => other.label(grid), /another device/],
    [() => gpu.label(grid, { out: { labels } }), /2 × 2 uint32/],
    [() => gpu.label(labels, { out: { labels } }), /shares its memory/],
    [async () => gpu.wrap(grid.buffer, { shape: [999, 999], dtype: "uint8" }), /999 × 999/],
    [async () => gpu.cluster(await cpu.buildOctree(cloud), { radius: 1 }), /another engine/],
    [() => (grid.dispose(), gpu.label(grid)), /disposed/],
  ]) {
    await assertRefused(call, "invalid-input", message);
  }
  other.dispose();
});

test("labels are narrowed before they come to the host, whole or in pages", async (context) => {
  const split = await openLimitedGpu({ maxStorageBufferBindingSize: 8192 });
  context.after(() => split.dispose());
  const shape = [97, 101];
  const sizes = [];
  watch(context, gpu.device.createBuffer({ size: 4, usage: 1 }), "mapAsync", ([, , size]) =>
    sizes.push(size),
  );
  for (const [dtype, Type, end, wayOut] of [
    ["uint8", Uint8Array, 256, "uint16"],
    ["uint16", Uint16Array, 65536, "uint32"],
  ]) {
    const data = Uint32Array.from({ length: 97 * 101 }, (_, at) => (end - 1 + 77 * at) % end);
    for (const engine of [gpu, split]) {
      // What follows the last cell in the buffer is no value.
      const padded = bufferOf(Uint32Array.of(...data, ...Array(3).fill(end)));
      const labels = engine.wrap(padded, { shape, dtype: "uint32" });
      sizes.length = 0;
      assert.deepEqual(await engine.download(labels, { dtype }), { data: Type.from(data), shape });
      const crossed = sizes.reduce((sum, size) => sum + size);
      assert.ok(crossed < data.length * Type.BYTES_PER_ELEMENT + 16, `${crossed} bytes`);

      const wide = await engine.upload({ data: data.with(-1, end), shape });
      const message = new RegExp(`cannot hold the value ${end}: give ${wayOut}`);
      await assertRefused(() => engine.download(wide, { dtype }), "invalid-input", message);
    }
  }
  const [bytes, words] = [
    await gpu.upload(image),
    (await gpu.label(await gpu.upload(image))).labels,
  ];
  await assert.rejects(gpu.download(bytes, { dtype: "uint16" }), /but this is uint8/);
  await assert.rejects(gpu.download(words, { dtype: "int8" }), { option: "dtype" });
});

test("with shared, results come in shared memory, with the same values", async () => {
  const sharing = await openGpu({ device: gpu.device, shared: true, threads: 2 });
  const isShared = ({ buffer }) => buffer instanceof SharedArrayBuffer;
  const { labels } = await sharing.label(image);
  assertAgree(labels, (await cpu.label(image)).labels);
  const { indices } = await (await sharing.buildOctree(cloud)).nearest("self", { k: 8 });
  assertAgree(indices, (await (await cpu.buildOctree(cloud)).nearest("self", { k: 8 })).indices);

  // Other threads zero an array of this size first. The odd offset puts the input out of step.
  const shape = [4099, 4099];
  const data = new Uint8Array(new SharedArrayBuffer(4099 * 4099 + 3), 3);
  Buffer.from(data.buffer).fill("no zeros");
  const large = await sharing.download(await sharing.upload({ data, shape }));
  assert.equal(Buffer.compare(large.data, data), 0);
  assert.ok([labels.data, indices, large.data].every(isShared));
  const plain = await gpu.download(await gpu.upload({ data, shape }));
  assert.equal(Buffer.compare(plain.data, data), 0);
  assert.ok(!isShared(plain.data));
  sharing.dispose();
  await assert.rejects(openGpu({ shared: 1 }), { option: "shared" });
  await assert.rejects(openGpu({ threads: 0 }), { option: "threads" });
});
