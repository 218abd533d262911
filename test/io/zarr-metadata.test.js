// Zarr stores whose metadata is written by hand, for what zarrita alone would misread.
import assert from "node:assert/strict";
import { test } from "node:test";
import { regions } from "vicinal/chunked";
import { readGrid } from "vicinal/node";
import { assertRefused } from "../support/checks.js";
import { pattern } from "../support/files.js";
import { arrayNode, BYTES, storeOf } from "./writers/zarr.js";

const data = pattern(Uint8Array, 24);
const volume = (context, fields, shape = [2, 3, 4]) =>
  storeOf(context, { "zarr.json": arrayNode(shape, fields), "c/0/0/0": data });

const imageNode = (axes, datasets) => ({
  zarr_format: 3,
  node_type: "group",
  attributes: { ome: { multiscales: [{ axes, datasets }] } },
});

test("a level in a group of its own is described by the image above", async (context) => {
  const axes = [..."xyz"].map((name) => ({ name, type: "space" }));
  const coordinateTransformations = [{ type: "scale", scale: [1, 1, 6] }, { type: "rotation" }];
  const folder = storeOf(context, {
    "zarr.json": imageNode(axes, [
      { path: "scale0/image" },
      { path: "scale1/image", coordinateTransformations },
    ]),
    "scale1/zarr.json": { zarr_format: 3, node_type: "group" },
    "scale1/image/zarr.json": arrayNode([2, 3, 4]),
  });
  const { shape, spacing, meta } = await readGrid(`${folder}/scale1/image`);
  assert.deepEqual(
    [shape, spacing],
    [
      [4, 3, 2],
      [6, 1, 1],
    ],
  );
  assert.match(meta.notes[0], /"rotation" was not applied/);
});

test("time and channels are never depth, whatever the other axes are called", async (context) => {
  const weather = volume(context, { dimension_names: ["time", "lat", "lon"] });
  await assertRefused(readGrid(weather), "invalid-input", /2 time points/);
  assert.deepEqual((await readGrid(weather, { frame: 1 })).data, data.slice(12));
  for (const type of ["channel", "lifetime"]) {
    const axes = [
      { name: "stain", type },
      { name: "row", type: "space" },
      { name: "col", type: "space" },
    ];
    const image = storeOf(context, {
      "zarr.json": imageNode(axes, [{ path: "0" }]),
      "0/zarr.json": arrayNode([2, 3, 4]),
    });
    await assertRefused(readGrid(image), "invalid-input", /2 channels/);
  }
});

test("a missing chunk holds the fill value to its last bit", async (context) => {
  for (const [data_type, fill, value] of [
    ["uint64", "18446744073709551615", 2n ** 64n - 1n],
    ["int64", "9223372036854775807", 2n ** 63n - 1n],
    ["int64", "-9223372036854775807", 1n - 2n ** 63n],
    ["float32", '"0x7fc00000"', NaN],
    ["float32", '"0xbfc00000"', -1.5],
    ["float64", '"0x4004000000000000"', 2.5],
    ["float64", "10000000000000000", 1e16],
    ["float64", "-Infinity", -Infinity],
  ]) {
    const text = JSON.stringify(arrayNode([1, 1], { data_type, fill_value: "?" })).replace(
      '"?"',
      fill,
    );
    assert.equal((await readGrid(storeOf(context, { "zarr.json": text }))).data[0], value);
  }
});

test("attributes may hold NaN as Python writes it, and those that pack values are applied", async (context) => {
  const attributes = { missing_value: "?", title: "NaN and Infinity", scale_factor: 0.1 };
  const text = JSON.stringify(arrayNode([2, 3, 4], { attributes })).replace('"?"', "NaN");
  const grid = await readGrid(storeOf(context, { "zarr.json": text, "c/0/0/0": data }));
  assert.deepEqual(
    grid.data,
    Float64Array.from(data, (value) => 0.1 * value),
  );
});

const version2 = (shape, fields) => ({
  ...{ zarr_format: 2, shape, chunks: shape, dtype: "|u1", order: "C" },
  ...{ fill_value: 0, compressor: null, filters: null, ...fields },
});

test("xarray's fill value is NaN in either version, in memory and in chunks", async (context) => {
  const stored = Uint8Array.of(8, 200, 2, 8);
  const packing = { scale_factor: 0.5, add_offset: 1 };
  for (const files of [
    {
      "zarr.json": arrayNode([1, 4], { attributes: { ...packing, _FillValue: 200 } }),
      "c/0/0": stored,
    },
    {
      ".zarray": version2([1, 4], { fill_value: 200 }),
      ".zattrs": { ...packing, _ARRAY_DIMENSIONS: ["y", "x"] },
      "0.0": stored,
    },
  ]) {
    const store = storeOf(context, files);
    assert.deepEqual([...(await readGrid(store)).data], [5, NaN, 2, 5]);
    assert.deepEqual((await readGrid(store, { raw: true })).data, stored);
    const sizes = async (raw) => [...(await regions(store, { threshold: 4, raw })).size];
    assert.deepEqual(
      [await sizes(), await sizes(true)],
      [
        [1, 1],
        [2, 1],
      ],
    );
  }
});

test("chunks in folders are found where the metadata does not say so", async (context) => {
  const store = storeOf(context, {
    ".zgroup": { zarr_format: 2 },
    ".zattrs": { multiscales: [{ version: "0.2", datasets: [{ path: "0" }] }] },
    "0/.zarray": version2([1, 1, 2, 3, 4]),
    "0/0/0/0/0/0": data,
  });
  assert.deepEqual((await readGrid(store)).data, data);
});

test("a chunk's CRC-32C is verified", async (context) => {
  // The standard's check value for these nine digits is e3069283.
  const read = (digits) =>
    readGrid(
      storeOf(context, {
        "zarr.json": arrayNode([3, 3], { codecs: [BYTES, { name: "crc32c" }] }),
        "c/0/0": Buffer.concat([Buffer.from(digits), Buffer.from("839206e3", "hex")]),
      }),
    );
  assert.equal((await read("123456789")).data[8], 57);
  await assertRefused(read("123456780"), "corrupt-file", /chunk 0.0.*CRC-32C/);
});

test("axes in different units are converted, or refused", async (context) => {
  const read = (...units) => {
    const axes = units.map((unit, at) => ({ name: "zyx"[at], type: "space", unit }));
    const coordinateTransformations = [{ type: "scale", scale: [1, 500, 500] }];
    const image = imageNode(axes, [{ path: "0", coordinateTransformations }]);
    return readGrid(storeOf(context, { "zarr.json": image, "0/zarr.json": arrayNode([2, 3, 4]) }));
  };
  assert.deepEqual((await read("nanometer", "picometer", "picometer")).spacing, [1000, 500, 500]);
  await assertRefused(read("step", "meter", "meter"), "unsupported-format", /"step" and "m"/);
});

test("codecs and grids that would be passed over are refused by name", async (context) => {
  const transpose = (...order) => ({ name: "transpose", configuration: { order } });
  const configuration = { chunk_shape: [2, 3, 4], codecs: [BYTES], index_codecs: [BYTES] };
  const sharding = { name: "sharding_indexed", configuration };
  for (const [fields, message] of [
    [{ codecs: [transpose(2, 1, 0), sharding] }, /transpose before sharding/],
    [{ codecs: [sharding, { name: "gzip" }] }, /gzip after sharding/],
    [{ codecs: [transpose(2, 1, 0), transpose(1, 0, 2), BYTES] }, /two transpose/],
    [{ chunk_grid: { name: "rectilinear" } }, /rectilinear/],
    [{ storage_transformers: [{ name: "any" }] }, /storage transformers/],
  ]) {
    await assertRefused(readGrid(volume(context, fields)), "unsupported-format", message);
  }
  const turned = await readGrid(
    volume(context, { codecs: [transpose(0, 1, 2), transpose(2, 1, 0), BYTES] }),
  );
  assert.deepEqual(
    [...turned.data.subarray(0, 4)],
    [0, 6, 12, 18].map((at) => data[at]),
  );
});
