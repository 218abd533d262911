// Races show only in large work on real hardware, and only now and then. A software adapter runs
// the same cases smaller and twice.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { openCpu } from "vicinal";
import { openGpu } from "vicinal/gpu";
import { mask, multiValued, scanCloud, siteMask } from "../../bench/workloads.js";
import { arraysIn, assertAgree } from "../support/checks.js";
import { openLimitedGpu } from "../support/gpu.js";

const cpu = await openCpu();
const { software } = (await openLimitedGpu()).info;
const gpu = await (software ? openLimitedGpu() : openGpu());
after(() => gpu.dispose());
const repeats = software ? 2 : 100;
const image = software ? [300, 301] : [3000, 3001];
const volume = software ? [40, 41, 42] : [200, 201, 202];
const cloud = scanCloud(software ? 5000 : 500_000);

async function nearest(engine) {
  const tree = await engine.buildOctree(cloud);
  return tree.nearest("self", { k: 8 }).finally(() => tree.dispose());
}

const bytesOf = ({ buffer }) => new Uint8Array(buffer);
const on = (grid, method) => (engine) => engine[method](grid);

for (const [name, call] of Object.entries({
  "label of an image": on(mask(image, 0.41), "label"),
  "label of a volume": on(multiValued(volume, 0.4), "label"),
  regions: on(mask(image, 0.41, 2), "regions"),
  "voronoi of an image": on(siteMask(image, 0.001), "voronoi"),
  "distances in a volume": on(siteMask(volume, 0.001), "distanceTransform"),
  nearest,
  cluster: (engine) => engine.cluster(cloud, { radius: 0.15, minPoints: 4 }),
})) {
  test(`${name} is right ${repeats} times`, async () => {
    const first = await call(gpu);
    assertAgree(first, await call(cpu));
    for (let repeat = 1; repeat < repeats; repeat++) {
      const arrays = arraysIn(await call(gpu));
      arraysIn(first).forEach((array, at) => {
        assert.equal(Buffer.compare(bytesOf(arrays[at]), bytesOf(array)), 0, `repeat ${repeat}`);
      });
    }
  });
}

test("a volume above a binding of a device with default limits", async () => {
  const limited = await openLimitedGpu(software ? { maxStorageBufferBindingSize: 2 ** 18 } : {});
  const grid = mask(software ? volume : [340, 341, 342], 0.1);
  assertAgree(await limited.label(grid), await cpu.label(grid));
  const sites = { sites: [1, 1] };
  assertAgree(
    await limited.distanceTransform(grid, sites),
    await cpu.distanceTransform(grid, sites),
  );
  limited.dispose();
});
