// `channel: "gray"` against the luma of the three channels, each read on its own.
import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeGrid, encodeGrid, encodeImage } from "vicinal/io";
import { readGrid } from "vicinal/node";
import { freshPaths, writeStore } from "../chunked/stores.js";
import { assertRefused } from "../support/checks.js";
import { fixture, pattern } from "../support/files.js";
import { dicomOf } from "./writers/dicom.js";
import { bmpOf, metaImageOf, mrcOf } from "./writers/volumes.js";

const lumaOf = (red, green, blue) => (2126 * red + 7152 * green + 722 * blue) / 10_000;

async function assertGray(read, what) {
  const [red, green, blue] = [await read(0), await read(1), await read(2)];
  const gray = await read("gray");
  assert.deepEqual([gray.shape, gray.data.constructor], [red.shape, red.data.constructor], what);
  const tolerance = gray.data instanceof Float32Array ? 1e-4 : 0.5;
  gray.data.forEach((value, at) => {
    const luma = lumaOf(red.data[at], green.data[at], blue.data[at]);
    assert.ok(Math.abs(value - luma) <= tolerance, `${what}: ${value} is not ${luma}`);
  });
  assert.notDeepEqual(gray.data, green.data, what);
}

const rgb = pattern(Uint8Array, 72);

test("each format with colours gives their brightness", async () => {
  const rgba = new Uint8ClampedArray(pattern(Uint8Array, 96));
  const fields = { NDims: 2, DimSize: "4 6", ElementNumberOfChannels: 3, ElementType: "MET_UCHAR" };
  const files = {
    ...Object.fromEntries(
      ["rgb.tif", "planar-tiles.tif", "progressive.jpg", "colour.npy"].map((name) => [
        name,
        fixture(name),
      ]),
    ),
    png: await encodeImage({ data: rgba, width: 4, height: 6 }),
    bmp: bmpOf({ width: 4, height: 6, bits: 24 }, rgb),
    mha: metaImageOf(fields, rgb),
    mrc: mrcOf(rgb, [4, 3, 2], 16),
    dicom: dicomOf(rgb, { rows: 6, columns: 4, samples: 3, photometric: "RGB" }),
  };
  for (const [name, file] of Object.entries(files)) {
    await assertGray((channel) => decodeGrid(file, { channel }), name);
  }
});

test("three channels that are planes count as colours, in files and in Zarr", async (context) => {
  const planes = { data: pattern(Float32Array, 72), shape: [3, 4, 6] };
  for (const format of ["tif", "npy", "nii", "nrrd"]) {
    const file = await encodeGrid(planes, { format });
    await assertGray((channel) => decodeGrid(file, { channel, axes: "cyx" }), format);
  }
  const fresh = freshPaths(context);
  for (const chunks of [
    [1, 3, 4],
    [2, 4, 6],
    [3, 2, 5],
  ]) {
    const store = writeStore(fresh(), planes, chunks);
    await assertGray((channel) => readGrid(store, { channel, axes: "cyx" }), `chunks of ${chunks}`);
  }
});

test("a palette of colours gives its brightness, and a grey image itself", async () => {
  const palette = [
    [0, 0, 0],
    [0, 200, 0],
  ];
  const file = bmpOf({ width: 4, height: 1, bits: 8, palette }, [0, 1, 1, 0]);
  const { data, meta } = await decodeGrid(file, { channel: "gray" });
  assert.deepEqual([[...data], meta.indexed], [[0, 143, 143, 0], undefined]);
  const grey = fixture("grey.jpg");
  assert.deepEqual(
    (await decodeGrid(grey, { channel: "gray" })).data,
    (await decodeGrid(grey)).data,
  );
});

test("channels that are no colours have no brightness", async () => {
  const five = await encodeGrid(
    { data: pattern(Uint8Array, 60), shape: [5, 3, 4] },
    { format: "npy" },
  );
  const read = (channel) => decodeGrid(five, { channel, axes: "cyx" });
  await assertRefused(
    read("gray"),
    "invalid-input",
    /needs red, green and blue, but the file has 5 channels/,
  );
  await assertRefused(read("red"), "invalid-input", /or "gray", but is "red"/);
});
