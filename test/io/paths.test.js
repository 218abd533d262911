import assert from "node:assert/strict";
import { linkSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readCloud, readGrid, writeCloud, writeGrid, writeTable } from "vicinal/node";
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
  assert.match(meta.notes[0], /2 × 2.*--spacing/);
  await writeGrid(join(folder, "z11.tif"), GRID);
  await assertRefused(
    readGrid(folder),
    "invalid-input",
    /z11.tif is 2 × 3 uint8, but .*z1.tif is 1 × 1/,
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
