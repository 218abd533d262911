// The installed package in a Vite app that has no configuration.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { writeGrid } from "vicinal/node";
import { build, createServer, preview } from "vite";
import { launchBrowser } from "../support/browser.js";
import { drawn } from "../support/command.js";

const LABELS = [1, 0, 2, 2, 1, 0, 0, 2];

const ONLY_LABEL = `
import { label } from "vicinal";
const grid = { data: Uint8Array.of(1, 0, 1, 1, 1, 0, 0, 1), shape: [2, 4] };
window.answers = { cpu: [...(await label(grid)).labels.data] };`;

const BOTH_ENGINES = `
import { openCpu } from "vicinal";
import { openGpu } from "vicinal/gpu";
import { decodeGrid } from "vicinal/io";
const grid = await decodeGrid(await (await fetch("/cells.png")).blob());
const answers = {};
for (const engine of [await openCpu(), await openGpu()]) {
  answers[engine.info.backend] = [...(await engine.label(grid)).labels.data];
}
window.answers = answers;`;

const CLOUD_WORKER = `
import { decodeCloud } from "vicinal/io";
onmessage = async ({ data }) => postMessage([...(await decodeCloud(data)).positions]);`;

const WITH_WORKER = `
const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
worker.onmessage = ({ data }) => (window.answers = data);
worker.onerror = ({ message }) => (window.answers = message);
worker.postMessage(new File(["1 2 3\\n4 5 6\\n"], "points.xyz"));`;

/** Text that only the code for DICOM, JPEG-LS, JPEG 2000 and TIFF holds. */
const IMAGE_CODE = [/1\.2\.840\.10008/, /JpegLSDecoder/, /J2KDecoder/, /StripOffsets/];

export async function checkViteApp(context, path) {
  writeFileSync(path("index.html"), '<script type="module" src="/main.js"></script>');
  mkdirSync(path("public"));
  await writeGrid(path("public/cells.png"), drawn("1.11", "1..1"));
  const local = { host: "127.0.0.1", port: 0 };
  const app = { root: path("."), logLevel: "error", server: local, preview: local };

  const browser = await launchBrowser({ webgpu: true });
  context.after(() => browser.close());
  const page = await browser.newPage();
  const failure = new Promise((_, reject) => page.on("pageerror", reject));
  const answersFrom = async (server) => {
    try {
      await page.goto(server.resolvedUrls.local[0]);
      const answers = page.waitForFunction(() => window.answers, null, { timeout: 90_000 });
      return await (await Promise.race([answers, failure])).jsonValue();
    } finally {
      await page.goto("about:blank");
      await server.close();
    }
  };

  const assets = () => readdirSync(path("dist/assets")).map((name) => path(`dist/assets/${name}`));

  await context.test("that imports only label ships under 40 kB gzipped", async (context) => {
    writeFileSync(path("main.js"), ONLY_LABEL);
    await build(app);
    const bytes = assets().reduce((sum, file) => sum + gzipSync(readFileSync(file)).length, 0);
    context.diagnostic(`${bytes} bytes`);
    assert.ok(bytes < 40_000, `${bytes} bytes`);
    assert.deepEqual(await answersFrom(await preview(app)), { cpu: LABELS });
  });

  const imageCode = () => {
    const files = assets().map((file) => readFileSync(file, "utf8"));
    return IMAGE_CODE.filter((pattern) => files.some((text) => pattern.test(text)));
  };

  await context.test("whose worker reads only clouds ships no image codecs", async () => {
    writeFileSync(path("main.js"), WITH_WORKER);
    writeFileSync(path("worker.js"), CLOUD_WORKER);
    await build(app);
    assert.deepEqual(imageCode(), []);
    assert.deepEqual(await answersFrom(await preview(app)), [1, 2, 3, 4, 5, 6]);
  });

  await context.test("labels an image on both engines, built and in development", async () => {
    writeFileSync(path("main.js"), BOTH_ENGINES);
    await build(app);
    assert.deepEqual(imageCode(), IMAGE_CODE);
    assert.deepEqual(await answersFrom(await preview(app)), { cpu: LABELS, gpu: LABELS });
    const development = await (await createServer(app)).listen();
    assert.deepEqual(await answersFrom(development), { cpu: LABELS, gpu: LABELS });
  });
}
