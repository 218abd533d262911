// Clouds as laspy, plyfile, NumPy and PCL write them, and round trips of our own.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import fc from "fast-check";
import { decodeCloud, encodeCloud } from "vicinal/io";
import { assertRefused } from "../support/checks.js";
import { assertNear, fixture, fixtureBytes, pattern } from "../support/files.js";

const POINTS = 40;
const XYZ = pattern(Float64Array, 3 * POINTS).map((value, i) => value / 8 + [5e5, 54e5, 0][i % 3]);
const INDICES = Array.from({ length: POINTS }, (_, i) => i);

const read = (name, options) => decodeCloud(fixture(name), options);
const bytesOf = (...parts) =>
  Buffer.concat(
    parts.map((part) =>
      Buffer.from(typeof part === "string" || Buffer.isBuffer(part) ? part : part.buffer),
    ),
  );

async function roundTrip(cloud, format, like) {
  return decodeCloud(await encodeCloud(cloud, { format, like }), { format });
}

describe("LAS and LAZ", () => {
  const bits = { return_number: 3, number_of_returns: 3, classification: 5, scanner_channel: 2 };
  const extendedBits = { return_number: 4, number_of_returns: 4, classification: 8 };
  const isFlag = /^(scan_direction_flag|edge_of_flight_line|synthetic|key_point|withheld|overlap)$/;
  const names = [...Array(11).keys()].map((format) => `format-${format}.las`);

  for (const name of [...names, "format-3.laz", "extra.las", "extra.laz"]) {
    test(`${name} is read, and survives with cluster ids added`, async () => {
      const cloud = await read(name);
      const { positions, attributes, meta } = cloud;
      assert.deepEqual(positions, XYZ);
      assert.match(meta.crs, /32633/);
      const { height, direction, ...standard } = attributes;
      Object.entries(standard).forEach(([field, values], i) => {
        const width = { ...bits, ...(meta.pointFormat > 5 && extendedBits) }[field] ?? 8;
        const levels = isFlag.test(field) ? 2 : Math.min(2 ** width, 100);
        assert.deepEqual(
          Array.from(values, Number),
          INDICES.map((at) => (at + i) % levels),
          field,
        );
      });
      if (name.startsWith("extra")) {
        assert.deepEqual(
          [...height],
          INDICES.map((i) => i / 2),
        );
        assert.deepEqual(direction, pattern(Float32Array, 3 * POINTS));
      }

      const labelled = { ...attributes, cluster: Uint32Array.from(INDICES, (i) => i * 1e8) };
      const again = await roundTrip({ positions, attributes: labelled }, "las", cloud);
      assert.deepEqual([again.positions, again.attributes], [positions, labelled]);
      for (const key of ["scale", "offset", "crs", "pointFormat"]) {
        assert.deepEqual(again.meta[key], meta[key]);
      }
    });
  }

  test("version 1.0 is read, and 1.4 with a legacy count of 0", async () => {
    const old = fixtureBytes("format-1.las").fill(0, 25, 26);
    assert.equal((await decodeCloud(old)).meta.version, "1.0");
    const modern = fixtureBytes("format-6.las").fill(0, 107, 111);
    assert.deepEqual((await decodeCloud(modern)).positions, XYZ);
  });

  test("LAZ with waveforms is refused by name", async () => {
    await assertRefused(read("waveform.laz"), "unsupported-format", /point format 4/);
    const written = roundTrip(await read("format-4.las"), "laz");
    await assertRefused(written, "unsupported-format", /point format 4.*las/);
  });

  test("a cloud from elsewhere keeps its millimetres, and values that fit no field", async () => {
    const positions = Float64Array.of(500000.001, 5400000.002, 3.003, 501000.004, 5401000.005, -6);
    const attributes = {
      Classification: Float64Array.of(2, 200),
      intensity: Float32Array.of(0.5, 1),
    };
    const again = await roundTrip({ positions, attributes }, "las");
    assertNear([...again.positions], [...positions], 1e-15);
    assert.deepEqual([...again.attributes.classification], [2, 200]);
    assert.deepEqual(again.attributes.intensity_extra, attributes.intensity);
  });

  test("coordinates never wrap", async () => {
    const like = await read("format-0.las");
    await assertRefused(
      roundTrip(Float64Array.of(1e9, 0, 0), "las", like),
      "unsupported-format",
      /x from/,
    );
  });
});

describe("PLY and NPY", () => {
  const files = [
    "faces-first-big-endian.ply",
    "faces-last.ply",
    "faces-first-ascii.ply",
    "records.npy",
  ];
  for (const name of files) {
    test(name, async () => {
      const { positions, attributes } = await read(name);
      assert.deepEqual([positions, attributes], [XYZ, { intensity: Uint16Array.from(INDICES) }]);
    });
  }

  test("plain arrays are rows of points", async () => {
    assert.deepEqual((await read("rows-fortran.npy")).positions, XYZ);
    const { positions, attributes } = await read("rows.npy", { columns: ["x", "y", "z", "id"] });
    assert.deepEqual([positions, attributes], [XYZ, { id: Float64Array.from(INDICES) }]);
  });

  test("ASCII has CRLF, and rounds to the declared type", async () => {
    const header = "ply\nformat ascii 1.0\nelement vertex 2\nproperty uchar red\n";
    const fields = "property float z\nproperty float x\nproperty float y\nend_header\n";
    const file = (rows) => Buffer.from(`${header}${fields}${rows}`.replaceAll("\n", "\r\n"));
    const { positions, attributes } = await decodeCloud(file("7 0.1 1e2 -3 \n\n8 nan 5 6\n"));
    assert.deepEqual(positions, Float32Array.of(100, -3, 0.1, 5, 6, NaN));
    assert.deepEqual(attributes, { red: Uint8Array.of(7, 8) });
    await assertRefused(decodeCloud(file("7 1 2 3\n256 4 5 6\n")), "corrupt-file", /point 2 .*256/);
  });

  test("lists among the vertices are stepped over", async () => {
    const fields =
      "property short x\nproperty list uchar uchar seen\nproperty short y\nproperty short z";
    const header = (format) =>
      `ply\nformat ${format} 1.0\nelement vertex 2\n${fields}\nend_header\n`;
    const binary = Uint8Array.of(1, 0, 2, 9, 9, 2, 0, 3, 0, 4, 0, 0, 5, 0, 6, 0);
    for (const file of [
      bytesOf(header("binary_little_endian"), binary),
      bytesOf(header("ascii"), "1 2 9 9 2 3\n4 0 5 6\n"),
    ]) {
      assert.deepEqual((await decodeCloud(file)).positions, Float64Array.of(1, 2, 3, 4, 5, 6));
    }
  });
});

describe("PCD", () => {
  const header = (data) =>
    "# .PCD v0.7\nVERSION 0.7\nFIELDS x y z _ rgb pair\nSIZE 4 4 4 1 4 4\nTYPE F F F U F I\n" +
    `COUNT 1 1 1 4 1 2\nWIDTH 1\nHEIGHT 2\nVIEWPOINT 1 2 3 1 0 0 0\nPOINTS 2\nDATA ${data}\n`;
  const rgb = Uint32Array.of(0x00ff8040, 0x00102030);
  const asFloat = new Float32Array(rgb.buffer);
  const row = (xyz, i) => [
    Float32Array.from(xyz),
    new Uint8Array(4),
    rgb.slice(i, i + 1),
    Int32Array.of(7, 7),
  ];
  const literal = (array) => bytesOf(Uint8Array.of(array.byteLength - 1), array);
  const packed = bytesOf(
    literal(Float32Array.of(1, NaN, 2, NaN, 3, NaN)),
    literal(rgb),
    literal(Int32Array.of(7)),
    // Twelve bytes, copied from four bytes back.
    Uint8Array.of(7 << 5, 3, 3),
  );
  const bodies = {
    ascii: [`1 2 3 ${asFloat[0]} 7 7\nnan nan nan ${asFloat[1]} 7 7\n`],
    binary: [...row([1, 2, 3], 0), ...row([NaN, NaN, NaN], 1)],
    binary_compressed: [Uint32Array.of(packed.length, 48), Uint8Array.from(packed)],
  };
  for (const [data, body] of Object.entries(bodies)) {
    test(`${data}, with padding, packed colours and an organised NaN`, async () => {
      const cloud = await decodeCloud(bytesOf(header(data), ...body));
      for (const { positions, attributes, meta } of [cloud, await roundTrip(cloud, "pcd")]) {
        assert.deepEqual([...positions], [1, 2, 3, NaN, NaN, NaN]);
        assert.deepEqual(attributes, { rgb, pair: Int32Array.of(7, 7, 7, 7) });
        assert.deepEqual(
          [meta.organised, meta.viewpoint],
          [
            [2, 1],
            [1, 2, 3, 1, 0, 0, 0],
          ],
        );
      }
    });
  }
});

test("KITTI is four floats a point, unless the columns are named", async () => {
  const values = pattern(Float32Array, 20);
  const file = new File([values], "000001.bin");
  const cloud = await decodeCloud(file);
  assert.deepEqual(
    cloud.attributes.intensity,
    values.filter((_, i) => i % 4 === 3),
  );
  assert.deepEqual(await encodeCloud(cloud, { format: "kitti" }), new Uint8Array(values.buffer));
  const five = await decodeCloud(file, { columns: ["x", "y", "z", "intensity", "ring"] });
  assert.deepEqual(
    five.positions,
    values.filter((_, i) => i % 5 < 3),
  );
  await assertRefused(
    decodeCloud(new File([values.slice(1)], "a.bin")),
    "corrupt-file",
    /76 bytes/,
  );
  await assertRefused(
    roundTrip(Float64Array.of(500000.001, 0, 0), "kitti"),
    "unsupported-format",
    /500000.001/,
  );
});

test("points and attributes come back from every format", async () => {
  const clouds = fc.nat(30).chain((count) => {
    const sized = (length) => ({ minLength: length, maxLength: length });
    const types = ["int8", "uint8", "int16", "uint16", "int32", "uint32", "float64"];
    const column = fc.oneof(...types.map((type) => fc[`${type}Array`](sized(count))));
    return fc.record({
      positions: fc.oneof(fc.float32Array(sized(3 * count)), fc.float64Array(sized(3 * count))),
      attributes: fc.record({ first: column, second: column }, { noNullPrototype: true }),
    });
  });
  const numbers = ({ positions, attributes }) =>
    [positions, attributes.first, attributes.second].map((values) =>
      Array.from(values, (x) => x + 0),
    );
  for (const format of ["ply", "pcd", "npy", "csv", "tsv", "xyz"]) {
    const property = fc.asyncProperty(clouds, async (cloud) => {
      const again = await roundTrip(cloud, format);
      assert.deepEqual(numbers(again), numbers(cloud));
      if (/ply|pcd|npy/.test(format)) assert.deepEqual(again.attributes, cloud.attributes);
    });
    await fc.assert(property, { seed: 4, numRuns: 40 });
  }
});

test("clouds of many blocks keep their order", async () => {
  const count = 150_001;
  const positions = Float64Array.from({ length: 3 * count }, (_, i) => i / 4);
  const attributes = { id: Uint32Array.from({ length: count }, (_, i) => i) };
  for (const format of ["ply", "las", "xyz"]) {
    const again = await roundTrip({ positions, attributes }, format, {
      meta: { scale: [0.25, 0.25, 0.25] },
    });
    assert.deepEqual(
      [again.positions, Uint32Array.from(again.attributes.id)],
      [positions, attributes.id],
    );
  }
});

test("strided and flat points are written as xyz, and wrong attributes are refused", async () => {
  const flat = { positions: Float32Array.of(1, 2, 9, 3, 4, 9), stride: 3, dimensions: 2 };
  assert.deepEqual([...(await roundTrip(flat, "ply")).positions], [1, 2, 0, 3, 4, 0]);
  const short = { positions: XYZ, attributes: { id: new Uint8Array(3) } };
  await assertRefused(roundTrip(short, "ply"), "invalid-input", /"id".*40 points/);
  const wide = {
    positions: new Float32Array(3),
    attributes: { id: BigInt64Array.of(2n ** 53n + 1n) },
  };
  await assertRefused(roundTrip(wide, "ply"), "unsupported-format", /9007199254740993/);
});
