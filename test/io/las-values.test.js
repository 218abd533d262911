// What LAS files mean by their numbers, and the variants that writers produce.
import assert from "node:assert/strict";
import { test } from "node:test";
import { where } from "vicinal";
import { decodeCloud, encodeCloud, pointSpacing } from "vicinal/io";
import { cloudOf } from "../../bench/workloads.js";
import { assertRefused } from "../support/checks.js";

const bytesOf = async (cloud, format = "las") => Buffer.from(await encodeCloud(cloud, { format }));
const through = async (cloud, format) => decodeCloud(await bytesOf(cloud, format));
const THREE = Float64Array.of(0, 0, 0, 1, 1, 1, 2, 2, 2);

test("a coordinate equals the decimal that it is stored as, in conditions and in text", async () => {
  for (const [start, offset] of [
    [30_000, 0],
    [-50, -1000],
  ]) {
    const heights = Array.from({ length: 100 }, (_, at) => (start + at) / 100);
    const meta = { scale: [0.01, 0.01, 0.01], offset: [0, 0, offset] };
    const cloud = await through({
      positions: Float64Array.from(heights.flatMap((z) => [0, 0, z])),
      meta,
    });
    heights.forEach((z, at) => {
      const [equal, upTo, below] = ["==", "<=", "<"].map((sign) => where(`z ${sign} ${z}`)(cloud));
      assert.deepEqual([equal.indexOf(1), upTo.lastIndexOf(1), below.indexOf(0)], [at, at, at]);
    });
    const lines = (await bytesOf(cloud, "csv")).toString().trim().split("\n");
    assert.deepEqual(
      lines.slice(1).map((line) => line.split(",")[2]),
      heights.map(String),
    );
  }
});

test("an extra dimension's no-data value is NaN, and is written back as it was", async () => {
  for (const values of [Float32Array.of(1, -9999, 3), Int16Array.of(1, -9999, 3)]) {
    const file = await bytesOf({ positions: THREE, attributes: { depth: values } });
    const name = file.indexOf("depth");
    file[name - 1] = 1;
    if (values instanceof Int16Array) file.writeBigInt64LE(-9999n, name + 36);
    else file.writeDoubleLE(-9999, name + 36);
    const cloud = await decodeCloud(file);
    assert.deepEqual([...cloud.attributes.depth], [1, NaN, 3]);
    assert.deepEqual(await bytesOf(cloud), file);
  }
});

test("points that are not finite are left out, and a file may have none", async () => {
  const cloud = {
    positions: THREE.with(4, NaN),
    attributes: { intensity: Uint16Array.of(7, 8, 9) },
  };
  const { positions, attributes } = await through(cloud, "laz");
  assert.deepEqual([...positions, ...attributes.intensity], [0, 0, 0, 2, 2, 2, 7, 9]);
  const meta = { scale: [0.001, 0.001, 0.001], offset: [500_000, 5_400_000, 0] };
  for (const format of ["las", "laz"])
    assert.equal(
      (await through({ positions: new Float64Array(0), meta }, format)).positions.length,
      0,
    );
});

test("a stray point costs the others no digits", async () => {
  const cloud = cloudOf(300, (u, v, w, at) => [at === 5 ? 1e12 : 500_000 + u, v, w], Float64Array);
  await assertRefused(bytesOf(cloud), "unsupported-format", /round every coordinate to 1000/);
  const { positions } = await decodeCloud(
    await encodeCloud(cloud, { format: "ply", localOrigin: "auto" }),
  );
  assert.ok(Math.abs(positions[0] - cloud[0]) < 1e-6);
});

test("LAS 1.5 is read, and written where its times have an offset", async () => {
  const older = await bytesOf({
    positions: THREE,
    attributes: { gps_time: Float64Array.of(5, 6, 7) },
  });
  const file = Buffer.concat([older.subarray(0, 375), Buffer.alloc(18), older.subarray(375)]);
  file[25] = 5;
  file.writeUInt16LE(393, 94);
  file.writeUInt32LE(393, 96);
  assert.deepEqual((await decodeCloud(file)).positions, THREE);
  assert.equal((await through(await decodeCloud(file))).meta.version, "1.4");
  file[6] |= 65;
  file.writeDoubleLE(7, 375);
  file.writeDoubleLE(5, 383);
  file.writeUInt16LE(1400, 391);
  assert.deepEqual(await bytesOf(await decodeCloud(file)), file);
});

test("the spacing is that of the pulses, though each has two returns", () => {
  const place = (_u, _v, _w, at) => [(at >> 1) % 30, Math.floor(at / 60), 0.03 * (at % 2)];
  assert.equal(pointSpacing({ positions: cloudOf(1800, place) }), 1);
});

test("pointSpacing finds neighbours that lie far apart in the file", () => {
  // The points of a square lattice, 0.5 apart, in a scrambled order.
  const positions = new Float64Array(3 * 100 * 100);
  for (let point = 0; point < 100 * 100; point++) {
    const place = (point * 3571) % (100 * 100);
    positions.set([(place % 100) / 2, Math.floor(place / 100) / 2], 3 * point);
  }
  assert.equal(pointSpacing({ positions }), 0.5);
});
