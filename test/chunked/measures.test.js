// Chunked measures against those of memory. Each block goes through the engine's own calls, so the CPU serves.
import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import * as memory from "vicinal";
import * as chunked from "vicinal/chunked";
import { assertAgree, forAll } from "../support/checks.js";
import { grids, intensities, oneOf, optional } from "../support/grids.js";
import { freshPaths, writeStore } from "./stores.js";

const cases = grids(1200, [0.3, 0.7, 1], (shape) =>
  optional(fc.tuple(...shape.map(() => oneOf(1, 2, 0.3)))),
).chain((grid) =>
  fc.tuple(
    fc.constant(grid),
    intensities(grid.shape),
    fc.tuple(
      ...grid.shape.map((side) => fc.noBias(fc.integer({ min: Math.ceil(side / 3), max: side }))),
    ),
    oneOf(...(grid.shape.length === 2 ? [4, 8] : [6, 18, 26])),
  ),
);

test("measure, contacts and overlaps equal those of memory", async (context) => {
  const fresh = freshPaths(context);
  const check = async ([grid, other, chunks, connectivity]) => {
    const [path, intensity] = [grid, other].map((cells) => writeStore(fresh(), cells, chunks));
    const expected = await memory.measure(grid, { shapes: true, intensity: other });
    for (const name of ["openSurface", "inscribedRadius", "feret", "solidity"])
      delete expected.shapes[name];
    for (const name of ["deviation", "median"]) delete expected.intensity[name];
    const table = await chunked.measure(path, { chunks, shapes: true, intensity });
    assertAgree(table, expected);
    assert.deepEqual(table.shapes.euler, expected.shapes.euler);
    assertAgree(
      await chunked.contacts(path, { chunks, connectivity }),
      await memory.contacts(grid, { connectivity }),
    );
    assert.deepEqual(
      await chunked.overlaps(path, intensity, { chunks }),
      await memory.overlaps(grid, other),
    );
  };
  await forAll(cases, check, 20);
});
