// The examples of docs/meshes.md that draw with three.js.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { decode } from "fast-png";
import { writeMeshInputs } from "../docs/mesh-inputs.js";
import { partsOf } from "../docs/pages.js";
import { scratchFolder } from "../support/files.js";
import { drawnBy } from "../support/page-examples.js";

test("three.js draws a distance field, and a surface from the engine's own buffers", async (context) => {
  const folder = scratchFolder(context);
  await writeMeshInputs((name) => join(folder, name));
  const colours = [];
  for (const { text } of partsOf("docs/meshes.md", "code").filter(({ lang }) => lang === "mjs")) {
    const { data, width, channels } = decode(await drawnBy(text, folder));
    colours.push((x, y) => data.subarray(channels * (y * width + x)));
  }
  const [field, bone] = colours;
  const isBlue = ([red, , blue]) => blue > red;
  assert.deepEqual([field(200, 200), field(600, 200), field(600, 280)].map(isBlue), [
    true,
    false,
    true,
  ]);
  // The middle of the shaft faces the camera, which makes it blue, and nothing is above it.
  assert.ok(bone(400, 200)[2] > 200 && bone(400, 40)[2] === 0);
});
