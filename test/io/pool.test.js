// Large files are packed and unpacked on several threads, with the same bytes as on one.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync, inflateSync } from "node:zlib";
import { Worker } from "node:worker_threads";
import { decode } from "fast-png";
import { outlines, toImageData } from "vicinal";
import { acquirePool } from "#codec-pool";
import { decodeCloud, decodeGrid, encodeCloud, encodeGrid } from "vicinal/io";
import { readGrid, writeGrid, writeImage, writeOutlines, writeTable } from "vicinal/node";
import { gridOf, hash } from "../../bench/workloads.js";
import { workspace } from "../support/command.js";
import { fixtureBytes } from "../support/files.js";
import { dicomOf, SYNTAX } from "./writers/dicom.js";

/** 17 MB, which is enough for two threads, in pages of several strips with a short last one. */
const SHAPE = [3, 1403, 1009];
const LABELS = gridOf(
  SHAPE,
  (x, y, z) => hash((x >> 4) + 99 * (y >> 3) + 7 * z) % 700,
  Uint32Array,
);
const bytesOf = ({ buffer, byteOffset, byteLength }) => Buffer.from(buffer, byteOffset, byteLength);
const isShared = ({ data }) => data.buffer instanceof SharedArrayBuffer;

function assertSameCells({ data, shape }, wanted = LABELS) {
  assert.deepEqual([shape, data.constructor], [wanted.shape, wanted.data.constructor]);
  assert.ok(bytesOf(data).equals(bytesOf(wanted.data)));
}

function inSharedMemory({ data, shape }) {
  const copy = new data.constructor(new SharedArrayBuffer(data.byteLength));
  copy.set(data);
  return { data: copy, shape };
}

test("gzip and zlib are one stream with the right checksum, whatever the threads", async () => {
  for (const [format, unpack] of [
    ["nii.gz", (file) => gunzipSync(file).subarray(352)],
    ["mha", (file) => inflateSync(file.subarray(file.indexOf("LOCAL\n") + 6))],
  ]) {
    const alone = bytesOf(await encodeGrid(LABELS, { format, threads: 1 }));
    assert.ok(unpack(alone).equals(bytesOf(LABELS.data)), format);
    for (const grid of [LABELS, inSharedMemory(LABELS)]) {
      assert.ok(alone.equals(await encodeGrid(grid, { format, threads: 3 })), format);
    }
    assertSameCells(await decodeGrid(alone));
  }
});

test("a Deflate TIFF is smaller, and reads alike on any threads and into any memory", async (context) => {
  const { path } = workspace(context);
  await writeGrid(path("packed.tif"), inSharedMemory(LABELS), {
    compression: "deflate",
    threads: 3,
  });
  assert.ok(statSync(path("packed.tif")).size < LABELS.data.byteLength / 20);
  const alone = await encodeGrid(LABELS, { format: "tif", compression: "deflate", threads: 1 });
  assert.ok(readFileSync(path("packed.tif")).equals(alone));
  await writeGrid(path("plain.tif"), LABELS);
  for (const name of ["packed.tif", "plain.tif"]) {
    for (const options of [{ threads: 1 }, { threads: 3 }, { threads: 3, shared: true }]) {
      const grid = await readGrid(path(name), options);
      assertSameCells(grid);
      assert.equal(isShared(grid), !!options.shared);
    }
  }

  alone.fill(0xff, alone.length >> 1, (alone.length >> 1) + 64);
  writeFileSync(path("damaged.tif"), alone);
  const refusal = { code: "corrupt-file", message: /damaged.tif: the compressed data is damaged/ };
  await assert.rejects(readGrid(path("damaged.tif"), { threads: 3 }), refusal);
});

test("slices that are read side by side keep their order", async (context) => {
  const { path } = workspace(context);
  mkdirSync(path("stack"));
  const size = SHAPE[1] * SHAPE[2];
  for (let z = 0; z < SHAPE[0]; z++) {
    const slice = { data: LABELS.data.subarray(z * size, (z + 1) * size), shape: SHAPE.slice(1) };
    await writeGrid(path(`stack/${z}.tif`), slice, { compression: z === 1 ? "none" : "deflate" });
  }
  assertSameCells(await readGrid(path("stack"), { threads: 3, shared: true }));
});

/** Counts the results that threads give during one test. A thread's failure gives none. */
function countResults(context) {
  const { mock } = context.mock.method(Worker.prototype, "emit");
  return () => mock.calls.filter(({ arguments: [, answer] }) => answer?.result).length;
}

test("threads decode slices of PNG, and a bad one is refused by name", async (context) => {
  const results = countResults(context);
  const stack = { data: Uint16Array.from(LABELS.data), shape: SHAPE };
  const size = SHAPE[1] * SHAPE[2];
  const files = [];
  for (let z = 0; z < SHAPE[0]; z++) {
    const slice = { data: stack.data.subarray(z * size, (z + 1) * size), shape: SHAPE.slice(1) };
    files.push(new File([await encodeGrid(slice, { format: "png" })], `${z}.png`));
  }
  assertSameCells(await decodeGrid(files, { threads: 2 }), stack);
  assert.equal(results(), 2);
  await assert.rejects(
    decodeGrid(files.with(2, new File([files[2].slice(0, -20)], "2.png")), { threads: 2 }),
    { code: "corrupt-file", message: /^2.png: the file is cut short/ },
  );
});

test("threads decode JPEG and each compression of DICOM as the calling thread does", async (context) => {
  const results = countResults(context);
  // Small files get threads only if a large one has started them.
  const pool = acquirePool(2 ** 24, 2);
  context.after(() => pool.release());
  const pictures = Array(3).fill(fixtureBytes("grey.jpg"));
  assertSameCells(await decodeGrid(pictures), await decodeGrid(pictures, { threads: 1 }));
  assert.equal(results(), 2);

  const stack = gridOf([5, 6, 7], (x, y, z) => hash(x + 9 * y + 99 * z) % 4000, Uint16Array);
  const size = { rows: 6, columns: 7 };
  for (const syntax of [SYNTAX.rle, SYNTAX.lossless, SYNTAX.jpegLs, SYNTAX.jpeg2000]) {
    const before = results();
    const series = [0, 1, 2, 3, 4].map((z) =>
      dicomOf(stack.data.slice(42 * z, 42 * (z + 1)), { ...size, instanceNumber: z }, { syntax }),
    );
    const film = dicomOf(stack.data, { ...size, frames: 5 }, { syntax });
    for (const input of [series.map((file, z) => new File([file], `${z}.dcm`)), film])
      assertSameCells(await decodeGrid(input, { threads: 2 }), stack);
    assert.equal(results() - before, 10, syntax);
  }
});

test("onHeader is told the shape and the type once", async () => {
  const told = async (decode, input) => {
    const headers = [];
    await decode(input, { onHeader: (header) => headers.push(header) });
    return headers;
  };
  const image = { data: new Uint16Array(6), shape: [2, 3] };
  for (const format of ["png", "tif", "nii.gz", "nrrd", "mha", "npy"]) {
    const file = await encodeGrid(image, { format });
    assert.deepEqual(await told(decodeGrid, file), [{ shape: [2, 3], dtype: "uint16" }], format);
    assert.deepEqual(await told(decodeGrid, [file, file]), [{ shape: [2, 2, 3], dtype: "uint16" }]);
  }
  for (const [format, dtype] of Object.entries({
    ply: "float32",
    pcd: "float32",
    laz: "float64",
  })) {
    const file = await encodeCloud(new Float32Array(12), { format });
    assert.deepEqual(await told(decodeCloud, file), [{ shape: [4, 3], dtype }]);
  }
  await assert.rejects(decodeGrid(new Uint8Array(9), { onHeader: 1 }), { option: "onHeader" });
});

test("dtype stores whole numbers in fewer bytes, and refuses what it would change", async () => {
  const stored = async (grid, dtype) =>
    decodeGrid(await encodeGrid(grid, { format: "npy", dtype, threads: 3 }));
  const narrow = { data: Uint16Array.from(LABELS.data), shape: SHAPE };
  for (const grid of [LABELS, inSharedMemory(LABELS)])
    assertSameCells(await stored(grid, "smallest"), narrow);

  const row = (Type, ...values) => ({ data: Type.of(...values), shape: [1, values.length] });
  for (const [grid, dtype, wanted] of [
    [row(Uint32Array, 0, 255), "smallest", row(Uint8Array, 0, 255)],
    [row(Int32Array, 256, 0), "smallest", row(Uint16Array, 256, 0)],
    [row(BigUint64Array, 0n, 65536n), "smallest", row(Uint32Array, 0, 65536)],
    [row(Uint8Array, 1, 2), "uint16", row(Uint16Array, 1, 2)],
  ]) {
    assertSameCells(await stored(grid, dtype), wanted);
  }
  for (const [grid, dtype, message] of [
    [inSharedMemory(LABELS), "uint8", /dtype uint8 cannot hold the value 699: give uint16/],
    [row(Int8Array, 3, -1), "smallest", /cannot hold the value -1: leave it out/],
    [row(Float32Array, 1), "uint8", /is for whole numbers/],
    [
      row(Uint8Array, 1),
      "int8",
      /must be one of "smallest", "uint8", "uint16", "uint32", but is "int8"/,
    ],
  ]) {
    await assert.rejects(stored(grid, dtype), { option: "dtype", message });
  }
  for (const [format, compression] of [
    ["npy", "deflate"],
    ["tif", "lzw"],
  ]) {
    await assert.rejects(encodeGrid(narrow, { format, compression }), { option: "compression" });
  }
});

test("progress rises through reading and writing", async (context) => {
  const { path } = workspace(context);
  for (const [name, options] of [["a.nii.gz"], ["a.tif", { compression: "deflate" }], ["a.npy"]]) {
    const [writing, reading] = [[], []];
    await writeGrid(path(name), LABELS, { ...options, onProgress: (share) => writing.push(share) });
    await readGrid(path(name), { onProgress: (share) => reading.push(share) });
    for (const shares of [writing, reading]) {
      assert.deepEqual(
        shares,
        shares.toSorted((a, b) => a - b),
      );
      assert.ok(
        shares[0] < 0.5 && shares.at(-1) > 0.99 && shares.at(-1) <= 1,
        `${name}: ${shares}`,
      );
    }
  }
});

test("point records are moved alike on any threads", async () => {
  const count = 1_200_001;
  const shared = (Type, length) =>
    inSharedMemory({ data: new Type(length).map((_, at) => hash(at)) }).data;
  const cloud = {
    positions: shared(Float64Array, 3 * count),
    attributes: {
      flag: shared(Uint8Array, count),
      level: shared(Float32Array, count),
    },
  };
  const file = bytesOf(await encodeCloud(cloud, { format: "ply", threads: 3 }));
  const last = file.subarray(-29);
  assert.deepEqual([last.readDoubleLE(16), last[24]], [hash(3 * count - 1), hash(count - 1) % 256]);
  assert.ok(file.equals(await encodeCloud(cloud, { format: "ply", threads: 1 })));
  const { positions, attributes } = await decodeCloud(file, { shared: true, threads: 3 });
  assert.ok(bytesOf(positions).equals(bytesOf(cloud.positions)));
  for (const name in cloud.attributes)
    assert.ok(bytesOf(attributes[name]).equals(bytesOf(cloud.attributes[name])), name);
});

test("long tables, outlines and large pictures have the same bytes on any threads", async (context) => {
  const { path } = workspace(context);
  const rows = 750_000;
  const table = {
    name: Array.from({ length: rows }, (_, row) => (row % 1000 ? "a" : `=${row},`)),
    whole: new Int32Array(rows).map((_, row) => hash(row)),
    half: new Float32Array(rows).map((_, row) => row / 2),
  };
  const dots = gridOf(
    [1000, 1000],
    (x, y) => (x % 2 && y % 2 ? 1 + ((x + 7 * y) % 5000) : 0),
    Uint16Array,
  );
  const [rings, picture] = [
    await outlines(dots),
    toImageData({ ...LABELS, shape: [3 * 1403, 1009] }),
  ];
  for (const [name, write] of [
    ["t.csv", (to, options) => writeTable(to, table, options)],
    ["o.geojson", (to, options) => writeOutlines(to, rings, options)],
    ["p.png", (to, options) => writeImage(to, picture, options)],
  ]) {
    await write(path(name), { threads: 1 });
    const alone = readFileSync(path(name));
    await write(path(name), { threads: 3 });
    assert.ok(alone.equals(readFileSync(path(name))), name);
  }
  const lines = readFileSync(path("t.csv"), "utf8").split("\n");
  assert.equal(lines[700_001], `"'=700000,",${table.whole[700_000]},350000`);
  assert.equal(JSON.parse(readFileSync(path("o.geojson"))).features.length, rings.count);
  assert.ok(
    bytesOf(decode(readFileSync(path("p.png")), { checkCrc: true }).data).equals(
      bytesOf(picture.data),
    ),
  );
});
