// Runs the manual's examples that need a browser, which are its `mjs` blocks.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { ROOT } from "../../scripts/prepare.js";
import { launchBrowser } from "./browser.js";

const PAGE =
  '<canvas width="800" height="400"></canvas><script type="module" src="main.js"></script>';

/** Gives what the example draws on its canvas, as PNG. It fetches the files of `folder`. */
export async function drawnBy(example, folder) {
  const contents = `${example}\nwindow.picture = document.querySelector("canvas").toDataURL();`;
  const options = { bundle: true, format: "esm", write: false, external: ["node:*"] };
  const { outputFiles } = await build({ stdin: { contents, resolveDir: ROOT }, ...options });
  const own = { "": ["text/html", PAGE], "main.js": ["text/javascript", outputFiles[0].contents] };
  const server = createServer(({ url }, response) => {
    const path = join(folder, basename(url));
    const [type, body] = own[basename(url)] ?? [
      "application/octet-stream",
      existsSync(path) ? readFileSync(path) : "",
    ];
    response.setHeader("Content-Type", type).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const browser = await launchBrowser({ webgpu: example.includes("openGpu") });
  try {
    const [page, errors] = [await browser.newPage(), []];
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    const failed = once(page, "pageerror").then(([error]) => Promise.reject(error));
    await page.goto(`http://127.0.0.1:${server.address().port}/`);
    const drawn = await Promise.race([
      failed,
      page.waitForFunction(() => window.picture, null, { timeout: 120_000 }),
    ]);
    assert.deepEqual(errors, []);
    return Buffer.from((await drawn.jsonValue()).split(",")[1], "base64");
  } finally {
    await browser.close();
    server.close();
  }
}
