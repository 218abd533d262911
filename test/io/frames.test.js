// Several files as the frames of a time series.
import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeGrid, encodeGrid } from "vicinal/io";
import { assertRefused } from "../support/checks.js";
import { description, tiffOf } from "./writers/tiff.js";

const filesOf = (shape, format) =>
  Promise.all(
    [10, 1, 2].map(async (time) => {
      const data = new Uint8Array(shape.reduce((a, b) => a * b)).fill(time);
      const grid = { data, shape, spacing: shape.map(() => 0.5) };
      return new File([await encodeGrid(grid, { format })], `t${time}.${format}`);
    }),
  );

test("with a leading t, each file is a frame", async () => {
  for (const [axes, shape, format] of [
    ["tyx", [2, 3], "png"],
    ["tyx", [2, 3], "tif"],
    ["tzyx", [4, 2, 3], "tif"],
  ]) {
    const files = await filesOf(shape, format);
    const grid = await decodeGrid(files, { axes, frame: 2 });
    assert.deepEqual([grid.shape, grid.data[0], grid.meta.frames], [shape, 10, 3]);
    assert.equal(grid.spacing?.[0], format === "tif" ? 0.5 : undefined);
    await assertRefused(decodeGrid(files, { axes }), "invalid-input", /3 time points/);
    await assertRefused(decodeGrid(files, { axes, frame: 3 }), "invalid-input", /no frame 3/);
    await assertRefused(decodeGrid(files, { frame: 0 }), "invalid-input", RegExp(`axes ${axes}`));
  }
});

test("files that have frames of their own are the slices of each", async () => {
  const files = [0, 1].map((z) => {
    const tags = [description("ImageJ=1.11a\nimages=2\nframes=2\n")];
    const pages = [0, 1].map((time) => ({
      shape: [1, 1],
      data: Uint8Array.of(10 * time + z),
      tags,
    }));
    return new File([tiffOf(...pages)], `z${z}.tif`);
  });
  for (const axes of [undefined, "tyx"])
    assert.deepEqual([...(await decodeGrid(files, { axes, frame: 1 })).data], [10, 11]);
});
