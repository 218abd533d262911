import assert from "node:assert/strict";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { writeGrid } from "vicinal/node";
import { drawn, workspace } from "../support/command.js";
import { serveWithCommand } from "../support/viewer.js";

test("view serves the page and its one file, to this machine alone", async (context) => {
  const { path, fails } = workspace(context);
  writeFileSync(path("in.xyz"), "1 2 3\n");
  writeFileSync(path("other.xyz"), "4 5 6\n");
  const { url } = await serveWithCommand(context, ["in.xyz"], path("."));
  assert.match(url, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  const ask = async (route, options) => {
    const [response] = await once(request(url, { path: route, ...options }).end(), "response");
    return { status: response.statusCode, headers: response.headers, body: await text(response) };
  };

  const { headers, body } = await ask("/");
  assert.match(body, /<title>vicinal/);
  assert.equal(headers["cross-origin-opener-policy"], "same-origin");
  assert.equal(headers["cross-origin-embedder-policy"], "require-corp");
  assert.equal((await ask("/input/0")).body, "1 2 3\n");
  for (const route of [
    "/other.xyz",
    "/input/1",
    "/../index.js",
    "/%2e%2e/index.js",
    path("in.xyz"),
  ]) {
    assert.equal((await ask(route)).status, 404, route);
  }
  assert.equal((await ask("/input/0", { headers: { host: "site.example" } })).status, 403);
  assert.equal((await ask("/input/0", { method: "PUT" })).status, 405);
  rmSync(path("in.xyz"));
  assert.equal((await ask("/input/0")).status, 404);

  fails(`view --no-open --port ${new URL(url).port}`, 1, /cannot listen on port \d+.*--port/);
  fails("view gone.png --no-open", 1, /cannot read gone.png/);
  await writeGrid(path("big.zarr"), drawn("1."));
  fails("view big.zarr --no-open", 1, /big.zarr is a Zarr store.*drop its folder/);
  fails("view --port 70000", 2, /from 0 to 65535/);
});
