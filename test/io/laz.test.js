// Our LAZ, as laz-perf unpacks it, and as we do.
import assert from "node:assert/strict";
import { test } from "node:test";
import lazPerf from "laz-perf";
import { decodeCloud, encodeCloud } from "vicinal/io";
import { hash } from "../../bench/workloads.js";
import { codeChunkTable, runLaz } from "../../dist/io/formats/las/laz-job.js";
import { assertRefused } from "../support/checks.js";
import { fixture, fixtureBytes } from "../support/files.js";

const CHUNK_POINTS = 50_000;

function recordsOf(las) {
  const bytes = Buffer.from(las.buffer);
  return bytes.subarray(bytes.readUInt32LE(96));
}

async function unpackedByLazPerf(laz, count, stride) {
  const module = await lazPerf.createLazPerf();
  const [file, records] = [laz.length, count * stride].map((size) => module._malloc(size));
  module.HEAPU8.set(laz, file);
  const reader = new module.LASZip();
  reader.open(file, laz.length);
  for (let point = 0; point < count; point++) reader.getPoint(records + point * stride);
  return Buffer.from(module.HEAPU8.subarray(records, records + count * stride));
}

/** Times in five sequences, which mostly move by one step, and else by none, by many or backward. */
function writeTimes(records, stride, offset) {
  const STEPS = [1, 1, 1, 1, 0, 2, 30, 700, -3, -40];
  let [time, sequence] = [0x41n << 56n, 0n];
  for (let at = offset; at < records.length; at += stride) {
    time += BigInt(1000 * STEPS[hash(at) % 10] + (hash(at + 1) % 2));
    if (hash(at + 2) % 20 === 0) sequence = BigInt(hash(at + 3) % 5);
    records.writeBigInt64LE(time + (sequence << 40n), at);
  }
}

/** A cloud in which each byte of a record is random, or else that of the record before. */
async function randomCloud(pointFormat, count) {
  const { meta } = await decodeCloud(fixture(`format-${pointFormat}.las`));
  const positions = new Float64Array(3 * count).map((_, at) => meta.offset[at % 3]);
  const attributes = { cluster: new Uint32Array(count), still: new Uint8Array(count).fill(7) };
  const las = await encodeCloud({ positions, attributes, meta }, { format: "las" });
  const records = recordsOf(las);
  const stride = records.length / count;
  for (let at = 0; at < records.length; at++) {
    if (at % stride === stride - 1) continue;
    records[at] = at < stride || hash(at) % 10 < 3 ? hash(~at) : records[at - stride];
  }
  if (pointFormat !== 0 && pointFormat !== 2)
    writeTimes(records, stride, pointFormat < 6 ? 20 : 22);
  return { cloud: await decodeCloud(las), records, stride };
}

for (const [pointFormat, count] of [
  [0, 1],
  [1, 3000],
  [2, 3000],
  [3, CHUNK_POINTS + 9],
  [6, 1],
  [7, 3000],
  [8, 2 * CHUNK_POINTS + 1],
]) {
  test(`${count} random points of format ${pointFormat} keep every bit`, async () => {
    const { cloud, records, stride } = await randomCloud(pointFormat, count);
    const laz = await encodeCloud(cloud, { format: "laz", threads: 3 });
    assert.ok(records.equals(await unpackedByLazPerf(laz, count, stride)));
    const again = await decodeCloud(laz, { threads: 3 });
    assert.ok(records.equals(recordsOf(await encodeCloud(again, { format: "las" }))));
    assert.deepEqual([again.meta.format, again.meta.version], ["laz", "1.4"]);
    assert.deepEqual(await encodeCloud(cloud, { format: "laz", threads: 1 }), laz);
  });
}

test("a file that laspy has compressed comes out no larger, and in its own version", async () => {
  for (const name of ["format-3.laz", "extra.laz"]) {
    const cloud = await decodeCloud(fixture(name));
    const laz = await encodeCloud(cloud, { format: "laz" });
    assert.ok(laz.length <= 1.01 * fixtureBytes(name).length, `${name} takes ${laz.length} bytes`);
    assert.equal((await decodeCloud(laz)).meta.version, cloud.meta.version);
  }
});

test("no points, and points that are all the same, come back", async () => {
  for (const count of [0, 3 * CHUNK_POINTS]) {
    const positions = new Float64Array(3 * count);
    const again = await decodeCloud(await encodeCloud(positions, { format: "laz" }));
    assert.deepEqual(again.positions, positions);
  }
});

test("a chunk that runs out, and a table that lists too few, are refused", async () => {
  const laz = Buffer.from(await encodeCloud((await randomCloud(6, 500)).cloud, { format: "laz" }));
  for (const count of [5000, CHUNK_POINTS + 1]) {
    laz.writeBigUInt64LE(BigInt(count), 247);
    await assertRefused(decodeCloud(laz), "corrupt-file", count > 5000 ? /table/ : /damaged/);
  }
});

test("a chunk size of 0 says that the table has each chunk's points", async () => {
  const positions = Float64Array.from({ length: 900 }, (_, at) => at);
  const laz = Buffer.from(await encodeCloud(positions, { format: "laz" }));
  const start = laz.readUInt32LE(96);
  const end = Number(laz.readBigInt64LE(start));
  const table = await runLaz(
    { pointFormat: 6, stride: 30 },
    { isWriting: true, threads: 1 },
    async (job) =>
      codeChunkTable(job, Uint32Array.of(300, end - start - 8), new Uint8Array(32), {
        pointsVary: true,
      }),
  );
  const varying = Buffer.concat([laz.subarray(0, end + 8), table]);
  varying.writeUInt32LE(0, varying.indexOf("laszip encoded") + 52 + 12);
  assert.deepEqual(await decodeCloud(varying), await decodeCloud(laz));
});
