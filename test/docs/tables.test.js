import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { manualTables } from "../../scripts/manual-tables.js";

test("the tables of steps and flags are those of the declarations: run `npm run manual`", async () => {
  for (const [path, text] of await manualTables()) {
    assert.equal(readFileSync(path, "utf8"), text);
    assert.doesNotMatch(text, /\| +\|\n/, "an option has no help");
  }
});
