// Large LAS and LAZ files go through the kernels in many tasks, on all threads.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { decodeCloud, encodeCloud } from "vicinal/io";

const COUNT = 520_001;
const columnOf = (Type, valueAt, width = 1) =>
  new Type(COUNT * width).map((_, at) => valueAt(Math.imul(at, 2654435761) >>> 8, at));

const cloud = {
  positions: columnOf(Float64Array, (noise) => (noise % 4001) / 4 - 500, 3),
  attributes: {
    intensity: columnOf(Uint16Array, (noise) => noise),
    return_number: columnOf(Uint8Array, (noise) => noise % 7),
    classification: columnOf(Uint8Array, (noise) => noise % 31),
    withheld: columnOf(Uint8Array, (noise) => noise % 2),
    gps_time: columnOf(Float64Array, (_, at) => at / 3),
    triple: columnOf(Int16Array, (noise) => noise, 3),
  },
  meta: { pointFormat: 1, scale: [0.25, 0.25, 0.25], offset: [10, 20, 30] },
};

const bytesOf = ({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength);
const assertSame = (found, expected, name) =>
  assert.ok(bytesOf(found).equals(bytesOf(expected)), name);

test("each record of a large LAS file has its point's values, where the standard puts them", async () => {
  const file = bytesOf(await encodeCloud(cloud, { format: "las", threads: 3 }));
  const [start, stride] = [file.readUInt32LE(96), file.readUInt16LE(105)];
  assert.equal(file.length, start + COUNT * stride);
  const { intensity, return_number, classification, withheld, gps_time, triple } = cloud.attributes;
  for (let point = 0; point < COUNT; point += 13) {
    const at = start + point * stride;
    assert.equal(file.readInt32LE(at + 8), 4 * (cloud.positions[3 * point + 2] - 30));
    assert.equal(file.readUInt16LE(at + 12), intensity[point]);
    assert.equal(file[at + 14], return_number[point] + 8);
    assert.equal(file[at + 15], classification[point] + 128 * withheld[point]);
    assert.equal(file.readDoubleLE(at + 20), gps_time[point]);
    assert.equal(file.readInt16LE(at + 32), triple[3 * point + 2]);
  }
});

for (const format of ["las", "laz"]) {
  test(`${format} keeps its values and its bytes on shared arrays`, async () => {
    const file = await encodeCloud(cloud, { format, threads: 1 });
    const read = await decodeCloud(file, { shared: true, threads: 3 });
    assert.ok(read.positions.buffer instanceof SharedArrayBuffer);
    assertSame(read.positions, cloud.positions, "positions");
    for (const [name, values] of Object.entries(cloud.attributes)) {
      assertSame(read.attributes[name], values, name);
    }
    assertSame(await encodeCloud(read, { format, threads: 3 }), file, "the file");
  });
}

describe("the option attributes", () => {
  const small = {
    positions: Float64Array.of(1, 2, 3),
    attributes: { intensity: Uint16Array.of(9), user_data: Uint8Array.of(7) },
  };
  for (const format of ["las", "laz", "ply"]) {
    test(`reads only those of the names that a ${format} file has`, async () => {
      const file = await encodeCloud(small, { format });
      const { positions, attributes } = await decodeCloud(file, { attributes: ["UserData", "no"] });
      assert.deepEqual(positions, small.positions);
      assert.deepEqual(attributes, { user_data: Uint8Array.of(7) });
    });
  }

  test("must be a list of names", async () => {
    const file = await encodeCloud(small, { format: "las" });
    await assert.rejects(decodeCloud(file, { attributes: "intensity" }), /must be a list of names/);
  });
});
