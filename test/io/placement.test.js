// A result lies on top of its input in ITK, which takes MetaImage's numbers as they stand.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { decodeGrid, encodeGrid } from "vicinal/io";
import { readGrid, writeGrid } from "vicinal/node";
import { assertNear, scratchFolder } from "../support/files.js";
import { metaImageOf, mrcOf } from "./writers/volumes.js";
import { arrayNode, storeOf } from "./writers/zarr.js";

const data = new Int16Array(24);
const header = { ElementType: "MET_SHORT" };

/** By format, the affine's diagonal and origin for ITK's origin 10, 20, 30 and spacing 2, 3, 4. */
const [IN_LPS, IN_RAS] = [
  [2, 3, 4, 10, 20, 30],
  [-2, -3, 4, -10, -20, 30],
];
const EXPECTED = { mrc: IN_LPS, mha: IN_RAS, nrrd: IN_RAS, nii: IN_RAS };

test("a volume keeps its place from each format to each other", async (context) => {
  const placed = { NDims: 3, DimSize: "4 3 2", Offset: "10 20 30", ElementSpacing: "2 3 4" };
  const attributes = { spacing: [4, 3, 2], origin: [30, 20, 10] };
  const inputs = [
    await decodeGrid(mrcOf(data, [4, 3, 2], 1, { words: { 40: [8, 9, 8], 196: [10, 20, 30] } })),
    await decodeGrid(metaImageOf({ ...header, ...placed }, Buffer.alloc(48))),
    await readGrid(storeOf(context, { "zarr.json": arrayNode([2, 3, 4], { attributes }) })),
  ];
  const store = join(scratchFolder(context), "out.ome.zarr");
  for (const like of inputs) {
    for (const [format, expected] of Object.entries(EXPECTED)) {
      const { meta } = await decodeGrid(
        await encodeGrid({ data, shape: like.shape }, { format, like }),
      );
      // NIfTI has no ångströms.
      const scale = meta.unit === "µm" ? 1e4 : 1;
      const rows = meta.affine.slice(0, 3);
      const found = [...rows.map((row, axis) => row[axis]), ...rows.map((row) => row[3])];
      assertNear(
        found.map((length) => length * scale),
        expected,
      );
    }
    await writeGrid(store, { data, shape: like.shape }, { like });
    assert.deepEqual((await readGrid(store)).meta.origin, [30, 20, 10]);
  }
});

test("an image in NRRD has a space of two dimensions, unless it leaves their plane", async () => {
  const placed = { NDims: 2, DimSize: "6 4", Offset: "10 20", ElementSpacing: "2 3" };
  const like = await decodeGrid(metaImageOf({ ...header, ...placed }, Buffer.alloc(48)));
  const flat = await encodeGrid(like, { format: "nrrd" });
  assert.match(
    Buffer.from(flat).toString("latin1"),
    /space dimension: 2\nspace directions: \(2,0\) \(0,3\)\nspace origin: \(10,20\)\n/,
  );
  assertNear((await decodeGrid(flat)).meta.affine, like.meta.affine);
  like.meta.affine[2][3] = 7;
  const raised = await decodeGrid(await encodeGrid(like, { format: "nrrd" }));
  assert.deepEqual(raised.shape, [1, 4, 6]);
  assertNear(raised.meta.affine, like.meta.affine);
});

test("NIfTI from a TIFF runs along ITK's axes, as that TIFF does", async () => {
  const grid = { data, shape: [2, 3, 4], spacing: [4, 3, 2] };
  const like = await decodeGrid(await encodeGrid(grid, { format: "tif" }));
  const { affine } = (await decodeGrid(await encodeGrid(like, { format: "nii" }))).meta;
  assertNear(
    [0, 1, 2].map((axis) => affine[axis][axis]),
    [-2, -3, 4],
  );
});
