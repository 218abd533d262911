import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { listSurface } from "./surface.js";

const released = readFileSync(new URL("surface.txt", import.meta.url), "utf8")
  .trimEnd()
  .split(/\r?\n/);

test("the public names are those of surface.txt, so that no change to them goes unseen", async () => {
  assert.deepEqual(await listSurface(), released);
});

test("the API reference names every function", () => {
  const reference = readFileSync(new URL("../../docs/api.md", import.meta.url), "utf8");
  const lines = released.filter((line) => /^(vicinal\S*|\w+ engine):/.test(line));
  const names = lines.flatMap((line) => line.split(": ")[1].split(" "));
  assert.ok(names.length > 0);
  assert.deepEqual(
    names.filter((name) => !new RegExp(`\`${name}\\b`).test(reference)),
    [],
  );
});
