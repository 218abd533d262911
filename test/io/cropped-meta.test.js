// A part that is written with `croppedMeta` and read again lies where its first pixel lay.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { crop } from "vicinal";
import { decodeGrid, encodeGrid, rasAffineOf } from "vicinal/io";
import { readGrid, writeGrid } from "vicinal/node";
import { croppedMeta } from "../../dist/io/grid/cropped-meta.js";
import { affineOfQform } from "../../dist/io/formats/nifti-header.js";
import { placementOf } from "../../dist/io/grid/placement.js";
import { assertNear, fixture, scratchFolder } from "../support/files.js";
import { metaImageOf, mrcOf } from "./writers/volumes.js";
import { arrayNode, storeOf } from "./writers/zarr.js";

const CORNER = [3, 2, 1];
const boxOf = ({ shape }) => [1, 2, 3].slice(-shape.length).map((start) => [start, Infinity]);

async function partOf(file) {
  const box = boxOf(file);
  return { ...(await crop(file, { box })), meta: croppedMeta(file, box) };
}

const reread = async (grid, format) => decodeGrid(await encodeGrid(grid, { format }));

/** The same steps, from the place of the pixel at `CORNER`. */
function movedRows(rows) {
  return rows.map((row) => {
    const steps = row.slice(0, -1);
    return [...steps, steps.reduce((at, step, axis) => at + step * CORNER[axis], row.at(-1))];
  });
}

const data = new Int16Array(24);

test("a part of a volume keeps its place from each format to each other", async (context) => {
  const header = { ElementType: "MET_SHORT", NDims: 3, DimSize: "4 3 2", ElementSpacing: "2 3 4" };
  const attributes = { spacing: [4, 3, 2], origin: [30, 20, 10] };
  const placeless = { data, shape: [2, 3, 4], spacing: [4, 3, 2] };
  const files = [
    await decodeGrid(mrcOf(data, [4, 3, 2], 1, { words: { 40: [8, 9, 8], 196: [10, 20, 30] } })),
    await decodeGrid(mrcOf(data, [4, 3, 2], 1, { words: { 40: [8, 9, 8], 196: [-6, -6, -4] } })),
    await decodeGrid(mrcOf(data, [4, 3, 2], 1, { words: { 40: [8, 9, 8] } })),
    await decodeGrid(metaImageOf({ ...header, Offset: "10 20 30" }, Buffer.alloc(48))),
    await readGrid(storeOf(context, { "zarr.json": arrayNode([2, 3, 4], { attributes }) })),
    ...(await Promise.all(["tif", "nii", "nrrd"].map((format) => reread(placeless, format)))),
  ];
  const store = join(scratchFolder(context), "part.ome.zarr");
  for (const file of files) {
    const part = await partOf(file);
    for (const format of ["mrc", "mha", "nrrd", "nii"]) {
      const [whole, found] = [await reread(file, format), await reread(part, format)];
      assertNear(rasAffineOf(found), movedRows(rasAffineOf(whole)));
    }
    await writeGrid(store, file);
    const { origin = [0, 0, 0] } = (await readGrid(store)).meta;
    await writeGrid(store, part);
    const expected = origin.map((at, axis) => at + file.spacing[axis] * (axis + 1));
    assertNear((await readGrid(store)).meta.origin ?? [0, 0, 0], expected);
  }
});

test("both forms of a NIfTI file move, each along its own axes", async () => {
  for (const name of ["two-forms.nii", "scaled-qform.nii"]) {
    const file = await decodeGrid(fixture(name));
    const part = await reread(await partOf(file), "nii");
    const qformOf = ({ meta }) => affineOfQform(meta.nifti, file.spacing.toReversed());
    assertNear(part.meta.affine, movedRows(file.meta.affine), 1e-5);
    assertNear(qformOf(part), movedRows(qformOf(file)), 1e-5);
  }
});

test("a part of a GeoTIFF keeps its place, by a scale or by a matrix", async () => {
  const scaled = await decodeGrid(fixture("geo.tif"));
  const { geoKeys } = scaled.meta.tiff.geoTags;
  const transformation = [3, 4, 0, 500, 4, -3, 0, 900, 0, 0, 0, 0, 0, 0, 0, 1];
  const turned = {
    ...scaled,
    meta: { format: "tiff", tiff: { geoTags: { geoKeys, transformation } } },
  };
  for (const file of [scaled, turned]) {
    const part = await reread(await partOf(file), "tif");
    assertNear(placementOf(part.meta), movedRows(placementOf(file.meta)), 1e-12);
  }
});

test("ImageJ's origin moves against the part, and the file's meta is not changed", async () => {
  const file = await reread(
    { data, shape: [2, 3, 4], meta: { tiff: { origin: [10, 0, 5] } } },
    "tif",
  );
  const before = structuredClone(file.meta);
  assert.deepEqual((await reread(await partOf(file), "tif")).meta.tiff.origin, [7, -2, 4]);
  assert.deepEqual(file.meta, before);
  assert.throws(
    () =>
      croppedMeta(file, [
        [0, 1],
        [0, 1],
        [0, 5],
      ]),
    /leaves the 2 × 3 × 4 grid/,
  );
});
