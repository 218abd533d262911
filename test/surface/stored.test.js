// Files as each format version wrote them. They are never made again: every release must read them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { assertClose, assertSame } from "../support/checks.js";
import { forEachEngine } from "../support/engines.js";

const stored = (name) => readFileSync(new URL(`stored/${name}`, import.meta.url));

forEachEngine((open) => {
  test("a version 1 octree of survey coordinates, with a skipped point", async () => {
    const tree = await (await open()).loadOctree(stored("octree-1-float64-xyz.bin"));
    assert.deepEqual([tree.size, tree.skipped, tree.dimensions], [4, 1, 3]);
    const found = await tree.nearest(Float64Array.of(500000.001, 5400000.002, 3), { k: 4 });
    assertSame(found.indices, [0, 1, 3, -1]);
    assertClose(found.distances, [0, 0.005, 9.999, Infinity]);
  });

  test("a version 1 octree of float32 pairs", async () => {
    const tree = await (await open()).loadOctree(stored("octree-1-float32-xy.bin"));
    assert.deepEqual([tree.size, tree.skipped, tree.dimensions], [3, 0, 2]);
    const found = await tree.nearest(Float32Array.of(3, 0), { k: 3 });
    assertSame(found.indices, [0, 1, 2]);
    assertSame(found.distances, [3, 4, 5]);
  });
});
