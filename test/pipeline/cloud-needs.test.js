// A pipeline reads a survey's attributes only if it needs them, and its answers do not depend on that.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { readCloud, writeCloud } from "vicinal/node";
import { runPipeline } from "vicinal/pipeline";

const folder = mkdtempSync(join(tmpdir(), "vicinal-"));
const [input, table, output] = ["in.laz", "out.csv", "out.laz"].map((name) => join(folder, name));
after(() => rmSync(folder, { recursive: true }));

/** Seven points in a row, 1 apart. The third is withheld, and the fifth is noise. */
const attributes = {
  withheld: Uint8Array.of(0, 0, 1, 0, 0, 0, 0),
  classification: Uint8Array.of(1, 1, 1, 1, 7, 1, 1),
  intensity: Uint16Array.of(5, 50, 50, 50, 50, 50, 50),
};
const positions = new Float64Array(21).map((_, at) => (at % 3 === 0 ? at / 3 : 0));
before(() => writeCloud(input, { positions, attributes }));

const CLUSTER = { step: "cluster", radius: 1.5 };
const run = (...steps) => runPipeline({ version: 1, steps }, input);

async function sizesAfter(...steps) {
  await run(...steps, CLUSTER, { step: "measureClusters" }, { step: "write", path: table });
  const rows = readFileSync(table, "utf8").trim().split("\n");
  const column = rows[0].split(",").indexOf("size");
  return rows.slice(1).map((row) => Number(row.split(",")[column]));
}

test("a table alone still leaves out withheld points and noise", async () => {
  assert.deepEqual(await sizesAfter(), [2, 1, 2]);
});

test("a later condition finds its attribute", async () => {
  assert.deepEqual(await sizesAfter({ step: "select", where: "intensity > 9" }), [1, 1, 2]);
});

test("a cloud that is written keeps every attribute, and each point gets its own label", async () => {
  await run(CLUSTER, { step: "write", path: output });
  const written = (await readCloud(output)).attributes;
  assert.deepEqual(written.intensity, attributes.intensity);
  assert.deepEqual([...written.cluster], [1, 1, 0, 2, 0, 3, 3]);
});
