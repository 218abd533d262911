// What a new user passes by mistake is refused with the way out.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  buildOctree,
  cluster,
  downsample,
  label,
  measure,
  otsu,
  regions,
  smooth,
  toImageData,
} from "vicinal";
import { encodeCloud, encodeGrid, encodeImage, encodeTable } from "vicinal/io";

const grid = { data: Uint8Array.of(1, 0, 1), shape: [1, 3] };
const points = Float32Array.of(1, 2, 3);
const handle = { buffer: {}, dtype: "uint8", shape: [1, 3] };

for (const [call, message] of [
  [() => label("cells.png"), /but is "cells.png": read a file first/],
  [() => label(Promise.resolve(grid)), /but is a Promise: await it/],
  [() => label(toImageData(grid)), /fromImageData/],
  [() => label(handle), /the GPU engine that made it, or download it/],
  [async () => measure(await label(grid)), /but is \{ labels, count \}: pass its labels/],
  [() => cluster(Promise.resolve(points), { radius: 1 }), /await it/],
  [async () => downsample(await buildOctree(points), { voxelSize: 1 }), /the tree's points/],
  [() => label(grid, { threshold: "otsu" }), /pass otsu\(grid\)/],
  [async () => otsu(grid, { typo: 1 }), /otsu has no option "typo"/],
  [() => encodeGrid(grid, { format: "nii", like: "scan.nii" }), /like .*read a file first/],
  [() => encodeGrid(grid, { format: "nii", like: Promise.resolve(grid) }), /like .*await it/],
  [() => encodeCloud(points, { format: "las", like: grid }), /like must be a cloud/],
  [() => encodeTable({ centroid: [[1, 2]] }), /\[1, 2\]: give each part a column/],
  [() => encodeImage(grid), /toImageData/],
  [async () => encodeTable(await regions(grid)), /regionColumns/],
]) {
  test(String(call), () => assert.rejects(call, { code: "invalid-input", message }));
}

test("the index and the list that map passes on are no hidden arguments", async () => {
  assert.deepEqual([grid, grid].map(otsu), [0, 0]);
  assert.deepEqual(await smooth(grid, { sigma: 1 }, 0), await smooth(grid, { sigma: 1 }));
  assert.deepEqual(await label(grid, {}, 1), await label(grid));
});
