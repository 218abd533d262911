import assert from "node:assert/strict";
import {
  chmodSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { toImageData } from "vicinal";
import {
  describeZarr,
  readCloud,
  readGrid,
  writeCloud,
  writeGrid,
  writeImage,
  writeTable,
  writeTogether,
} from "vicinal/node";
import { assertRefused } from "../support/checks.js";
import { FIXTURES, pattern, scratchFolder } from "../support/files.js";

const GRID = { data: pattern(Uint8Array, 6), shape: [2, 3] };

test("the extension picks the format, and the contents tell a misnamed file", async (context) => {
  const folder = scratchFolder(context);
  await writeGrid(join(folder, "a.NII.GZ"), GRID);
  assert.deepEqual([...readFileSync(join(folder, "a.NII.GZ")).subarray(0, 2)], [0x1f, 0x8b]);
  await writeGrid(join(folder, "b.png"), GRID, { format: "tiff" });
  assert.equal((await readGrid(join(folder, "b.png"))).meta.format, "tiff");
  await writeCloud(join(folder, "c.ply"), Float32Array.of(1, 2, 3));
  assert.deepEqual([...(await readCloud(join(folder, "c.ply"))).positions], [1, 2, 3]);
});

test("a folder is a volume of its slices, in natural order", async (context) => {
  const folder = scratchFolder(context);
  await assertRefused(readGrid(folder), "invalid-input", /no slices/);
  for (const z of [10, 9, 1]) {
    await writeGrid(join(folder, `z${z}.tif`), {
      data: Uint8Array.of(z),
      shape: [1, 1],
      spacing: [2, 2],
    });
  }
  for (const name of ["._z1.tif", "Thumbs.db", "notes.txt"]) writeFileSync(join(folder, name), "?");
  const { data, shape, spacing, meta } = await readGrid(folder);
  assert.deepEqual([[...data], shape, spacing], [[1, 9, 10], [3, 1, 1], undefined]);
  assert.match(meta.notes[0], /2 × 2.*give a spacing/);
  await writeGrid(join(folder, "z19.tif"), GRID);
  await assertRefused(
    readGrid(folder),
    "invalid-input",
    /z19.tif is 2 × 3 uint8, but .*z1.tif is 1 × 1/,
  );
});

test("a detached NRRD finds its data beside the header", async () => {
  const { data, meta } = await readGrid(join(FIXTURES, "detached.nhdr"));
  assert.deepEqual(data, pattern(Int16Array, 60));
  assert.deepEqual(
    meta.files,
    ["detached.nhdr", "detached.raw"].map((name) => join(FIXTURES, name)),
  );
});

test("a write that fails half way leaves the old file, and nothing else", async (context) => {
  const folder = scratchFolder(context);
  const path = join(folder, "table.csv");
  await writeTable(path, { size: [1] });
  await assertRefused(
    writeTable(path, [{ size: [2] }, { mass: [3] }]),
    "invalid-input",
    /each batch/,
  );
  assert.equal(readFileSync(path, "utf8"), "size\n1\n");
  assert.deepEqual(readdirSync(folder), ["table.csv"]);
});

test("the input is never overwritten, under any name", async (context) => {
  const [path, soft, hard] = ["a.npy", "soft.npy", "hard.npy"].map(
    (
      (folder) => (name) =>
        join(folder, name)
    )(scratchFolder(context)),
  );
  await writeGrid(path, GRID);
  symlinkSync(path, soft);
  linkSync(path, hard);
  const like = await readGrid(path);
  const result = { ...GRID, data: new Uint8Array(6) };
  for (const output of [path, soft, hard]) {
    await assertRefused(writeGrid(output, result, { like }), "invalid-input", /is the input/);
  }
  assert.deepEqual((await readGrid(path)).data, GRID.data);
});

test("paths that cannot be used are named", async (context) => {
  const folder = scratchFolder(context);
  await assertRefused(
    readGrid(join(folder, "gone.png")),
    "invalid-input",
    /gone.png \(no such file/,
  );
  await assertRefused(readCloud(folder), "invalid-input", /is a folder/);
  await assertRefused(readGrid(new Uint8Array(1)), "invalid-input", /vicinal\/io/);
  await assertRefused(
    writeGrid(join(folder, "gone", "a.png"), GRID),
    "invalid-input",
    /cannot write/,
  );
  await assertRefused(
    writeGrid(join(folder, "a.bmp"), GRID),
    "unsupported-format",
    /a.bmp: use \.png/,
  );
});

test("a file: URL is a path, and other addresses are refused as such", async (context) => {
  const folder = scratchFolder(context);
  const names = ["a b.npy", "b#.zarr", "c%.ply", "d.png", "é.csv"];
  const urls = names.map((name) => pathToFileURL(join(folder, name)));
  const [grid, zarr, cloud, image, table] = urls;
  await writeTogether(urls, async () => {
    for (const url of [grid, zarr]) await writeGrid(url, GRID);
    await writeCloud(cloud, Float32Array.of(1, 2, 3));
    await writeImage(image, toImageData(GRID));
    await writeTable(table, { size: [1] });
  });
  assert.deepEqual(readdirSync(folder).sort(), names);
  for (const url of [grid, zarr]) assert.deepEqual((await readGrid(url)).data, GRID.data);
  assert.deepEqual((await describeZarr(zarr)).shape, GRID.shape);
  assert.deepEqual([...(await readCloud(cloud)).positions], [1, 2, 3]);
  for (const [address, message] of [
    [new URL("https://example.invalid/a.tif"), /https:.*download/],
    ["s3://bucket/a.zarr", /s3:.*download/],
    [grid.href, /file:.*give its path/],
    [new URL("file:///a%2Fb.tif"), /names no file/],
  ]) {
    await assertRefused(readGrid(address), "invalid-input", message);
  }
});

test("a replaced file keeps its mode and its links, and a read-only one stays", async (context) => {
  const folder = scratchFolder(context);
  const [path, link] = ["a.csv", "link.csv"].map((name) => join(folder, name));
  writeFileSync(path, "old", { mode: 0o600 });
  symlinkSync(path, link);
  await writeTable(link, { size: [1] });
  // Windows knows only whether a file is read-only.
  assert.equal(statSync(path).mode & 0o777, process.platform === "win32" ? 0o666 : 0o600);
  chmodSync(path, 0o444);
  await assertRefused(writeTable(path, { size: [2] }), "invalid-input", /read-only/);
  assert.equal(readFileSync(path, "utf8"), "size\n1\n");
});

test("files that are written together are put back if the last cannot be moved", async (context) => {
  const folder = scratchFolder(context);
  const paths = ["a.npy", "b.zarr", "new.npy", "sub/c.npy"].map((name) => join(folder, name));
  mkdirSync(join(folder, "sub"));
  for (const path of paths.slice(0, 2)) await writeGrid(path, GRID);
  const work = async () => {
    for (const path of paths) await writeGrid(path, { ...GRID, data: new Uint8Array(6) });
    rmSync(join(folder, "sub"), { recursive: true });
  };
  await assertRefused(writeTogether(paths, work), "invalid-input", /cannot write .*c\.npy/);
  assert.deepEqual(readdirSync(folder).sort(), ["a.npy", "b.zarr"]);
  for (const path of paths.slice(0, 2)) assert.deepEqual((await readGrid(path)).data, GRID.data);
});

test("a format that is not read is refused with its own way out", async (context) => {
  for (const [name, message] of [
    ["scan.hdr", /convert it to \.nii/],
    ["DICOMDIR", /folder that holds a series/],
    ["cells.h5", /HDF5.*\.npy or Zarr/],
    ["cells.nd2", /OME-TIFF/],
    ["photo.webp", /PNG or TIFF/],
    ["part.fbx", /mesh.*PLY/],
    ["part.step", /mesh.*PLY/],
    ["part.raw", /\.nhdr/],
    ["cells.czi", /OME-TIFF/],
    ["hall.e57", /LAS or PLY/],
  ]) {
    const folder = scratchFolder(context);
    writeFileSync(join(folder, name), new Uint8Array(400));
    for (const path of [join(folder, name), folder]) {
      await assertRefused(readGrid(path), "unsupported-format", message);
    }
  }
  await assertRefused(readGrid(join(FIXTURES, "planar-tiles.tif")), "invalid-input", /\(axes zyx/);
});
