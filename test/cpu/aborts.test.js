import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { openCpu } from "vicinal";
import { multiValued, scanCloud } from "../../bench/workloads.js";

// On this clock every step of a call uses up its turn, and so reports progress.
let clock = 0;
mock.method(performance, "now", () => (clock += 1000));

test("a call that is aborted at any step frees its memory, and spoils no later call", async () => {
  const engine = await openCpu({ threads: 3 });
  const [image, cloud] = [multiValued([600, 900], 0.6, 4), scanCloud(17_000)];
  const tree = await engine.buildOctree(cloud);
  const held = engine.memory.bytes;
  for (const call of [
    (options) => engine.label(image, { minSize: 20, ...options }),
    (options) => engine.measure(image, { intensity: image, ...options }),
    (options) => engine.signedDistance(image, options),
    (options) => engine.cluster(cloud, { radius: 0.2, minPoints: 4, ...options }),
    (options) => tree.within(cloud, { radius: 0.1, ...options }),
  ]) {
    let steps = 0;
    const expected = await call({ onProgress: () => steps++ });
    assert.ok(steps > 20, `${call} took ${steps} steps`);
    for (let part = 0; part < 8; part++) {
      const controller = new AbortController();
      let left = Math.floor((part * steps) / 10);
      const onProgress = () => left-- === 0 && controller.abort();
      await assert.rejects(call({ signal: controller.signal, onProgress }), { name: "AbortError" });
      assert.equal(engine.memory.bytes, held);
    }
    assert.deepEqual(await call({}), expected);
  }
  tree.dispose();
});
