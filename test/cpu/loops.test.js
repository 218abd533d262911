// Loops that threads share give what one thread gives, in the library and in the command's bundle.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { writeCloud, writeGrid } from "vicinal/node";
import { cloudOf, gridOf, hash } from "../../bench/workloads.js";
import {
  allocateForLoop,
  forKeys,
  forRanges,
  forSegments,
  shareLoops,
  totalOf,
} from "../../dist/cpu/loops.js";
import { feretsOf } from "../../dist/measure/feret.js";
import { pairGrid } from "../../dist/pipeline/cloud-output.js";
import { workspace } from "../support/command.js";

const COUNT = 2 ** 20 + 77;

test("each item is done once, by several threads, and a failure is thrown", (context) => {
  shareLoops(3, COUNT);
  context.after(() => shareLoops(1, 0));
  const visits = allocateForLoop("uint8", COUNT);
  function visit(first, end, counts) {
    for (let item = first; item < end; item++) counts[item]++;
    return [end - first, Number(typeof onmessage === "function")];
  }
  let [rounds, helped] = [0, 0];
  for (const end = Date.now() + 60_000; helped === 0 && Date.now() < end; rounds++) {
    const results = forRanges(COUNT, visit, visits);
    assert.equal(totalOf(results), COUNT);
    helped += totalOf(results, 1);
  }
  assert.ok(helped > 0);
  assert.ok(visits.every((count) => count === rounds % 256));
  const fails = (first) => void (first > 0 && undefined.length);
  assert.throws(() => forRanges(COUNT, fails), /failed on a thread/);
});

test("segments are never cut, keys are summed in order, and small plain arrays come back", (context) => {
  shareLoops(3, COUNT);
  context.after(() => shareLoops(1, 0));
  const values = allocateForLoop("float64", COUNT);
  for (let at = 0; at < COUNT; at++) values[at] = hash(at) / 7;
  const starts = Uint32Array.of(0, 0, 5, 300_000, 300_000, 300_001, 900_000, COUNT, COUNT);
  function sumSegments(first, end, starts, values, sums) {
    for (let segment = first; segment < end; segment++)
      for (let at = starts[segment]; at < starts[segment + 1]; at++) sums[segment] += values[at];
  }
  function sumKeys(first, end, values, sums) {
    for (let at = 0; at < values.length; at++)
      if (at % 8 >= first && at % 8 < end) sums[at % 8] += values[at];
  }
  const [bySegment, byKey] = [new Float64Array(8), new Float64Array(8)];
  forSegments(starts, sumSegments, starts, values, bySegment);
  forKeys(8, COUNT, sumKeys, values, byKey);
  const sumOf = (some) => some.reduce((sum, value) => sum + value, 0);
  for (let row = 0; row < 8; row++) {
    assert.equal(bySegment[row], sumOf(values.subarray(starts[row], starts[row + 1])));
    assert.equal(byKey[row], sumOf(values.filter((_, at) => at % 8 === row)));
  }
});

/** Each line ends with a flag for an output, whose name follows. Later lines may read it. */
function assertSameOnThreeThreads({ path, run }, lines) {
  for (const [line, output] of lines) {
    const [one, three] = [1, 3].map((threads) => {
      const { status, stdout, stderr } = run(`${line} ${output} --threads ${threads}`);
      assert.equal(status, 0, stderr);
      return { stdout, bytes: readFileSync(path(output)) };
    });
    assert.equal(three.stdout, one.stdout);
    assert.ok(three.bytes.equals(one.bytes), line);
  }
}

test("commands on a large cloud write the same bytes on one thread and on three", async (context) => {
  const folder = workspace(context);
  const column = (Type, valueAt) => new Type(COUNT).map((_, at) => valueAt(hash(at + 9)));
  const colour = column(Uint16Array, (random) => random);
  await writeCloud(folder.path("in.las"), {
    positions: cloudOf(COUNT, (x, y, z) => [400 * x, 400 * y, z > 0.97 ? 9 * z : x], Float64Array),
    attributes: {
      ...{ red: colour, green: colour, blue: colour },
      classification: column(Uint8Array, (random) => (random % 500 ? 1 : 7)),
      return_number: column(Uint8Array, (random) => 1 + (random % 3)),
    },
  });
  assertSameOnThreeThreads(folder, [
    ["cluster in.las --above-ground 2 --radius 2 -o", "out.las"],
    ["cluster in.las --radius 0.6 --min-size 5 --outlines", "out.geojson"],
    ["cluster in.las --radius 0.6 --min-size 5 --table", "out.csv"],
    ["denoise in.las --radius 0.5 --min-neighbors 2 -o", "out.ply"],
    ["denoise in.las -o", "out.ply"],
    ["rasterize in.las --cell-size 0.35 -o high.tif --preview", "high.png"],
    ["rasterize out.ply --like high.tif -o", "kept.tif"],
    ["compare high.tif kept.tif -o", "change.tif"],
  ]);
  assert.equal(...[1, 3].map((threads) => folder.run(`info in.las --threads ${threads}`).stdout));
});

test("commands on a large mesh or image write the same bytes on one thread and on three", async (context) => {
  const folder = workspace(context);
  const valueAt = (x, y, z) => (hash(x + 128 * (y + 128 * z)) % 2) * (1 + (x > 3) + (x > 80));
  await writeGrid(folder.path("parts.nrrd"), gridOf([72, 96, 96], valueAt));
  await writeGrid(
    folder.path("image.tif"),
    gridOf([1031, 1033], (x, y) => x * y, Uint16Array),
  );
  assertSameOnThreeThreads(folder, [
    ["mesh parts.nrrd -o", "out.glb"],
    ["mesh parts.nrrd -o", "out.stl"],
    ["convert out.stl -o", "out.ply"],
    ["convert out.ply -o", "back.stl"],
    ["convert image.tif -o", "out.png"],
    ["convert image.tif -o", "out.mrc"],
  ]);
});

test("Feret diameters and lists of pairs are the same on one thread and on three", (context) => {
  context.after(() => shareLoops(1, 0));
  const keys = Uint32Array.from({ length: 9000 }, (_, at) => at + 1);
  const listed = new Uint32Array(2 * COUNT).map((_, at) =>
    at % 2 ? hash(at) % 2 ** 18 : 1 + (hash(at) % 8990),
  );
  const [one, three] = [1, 3].map((threads) => {
    shareLoops(threads, COUNT);
    const indices = allocateForLoop("int32", COUNT + 1_000);
    for (let at = 0; at < indices.length; at++) indices[at] = at % 2000 ? at : -1;
    const count = indices.filter((index) => index >= 0).length;
    const { data } = pairGrid({ k: 3, indices, count });
    assert.ok(data.every((value, at) => at % 2 || value === Math.floor(data[at + 1] / 3)));
    return [feretsOf(listed.slice(), keys, { size: [64, 64, 64] }), Float64Array.from(data)];
  });
  assert.ok(one[0][8989] > 64 && one[0][8990] === 0);
  assert.deepEqual(three, one);
});
