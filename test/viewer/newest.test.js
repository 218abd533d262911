import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { transformSync } from "esbuild";

const source = readFileSync(new URL("../../viewer/worker/newest.ts", import.meta.url), "utf8");
const { code } = transformSync(source, { loader: "ts" });
const { Newest } = await import(`data:text/javascript,${encodeURIComponent(code)}`);

test("a newer job cancels the running one, and replaces one that waits", async () => {
  const newest = new Newest();
  const started = [];
  const endless = (name) => async (signal) => {
    started.push(name);
    await once(signal, "abort");
    throw signal.reason;
  };
  const first = newest.run(endless("first"));
  await new Promise(setImmediate);
  const results = [first, newest.run(endless("second")), newest.run(async () => "third")];
  assert.deepEqual(await Promise.all(results), [undefined, undefined, "third"]);
  assert.deepEqual(started, ["first"]);
});

test("a job's failure is passed on, and does not stop the next", async () => {
  const newest = new Newest();
  await assert.rejects(
    newest.run(() => Promise.reject(new Error("too large"))),
    /too large/,
  );
  assert.equal(await newest.run(async () => 1), 1);
});
