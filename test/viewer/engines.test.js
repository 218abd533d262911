// The page gives the command line's results, with and without WebGPU and cross-origin isolation.
import assert from "node:assert/strict";
import { after, before, describe, test } from "node:test";
import { readGrid, writeCloud, writeGrid } from "vicinal/node";
import { launchBrowser } from "../support/browser.js";
import { workspace } from "../support/command.js";
import {
  colorsOf,
  eventually,
  halved,
  serveStatically,
  serveWithCommand,
  Viewer,
} from "../support/viewer.js";

const SHAPE = [21, 34];
const IMAGE = Uint8Array.from({ length: 21 * 34 }, (_, i) => {
  const [y, x] = [Math.floor(i / 34), i % 34];
  return Math.round(127.5 + 127.5 * Math.cos((x * Math.PI) / 6) * Math.cos((y * Math.PI) / 5));
});
const NAME = `-<img src=x onerror="document.body.remove()"> it's $HOME.png`;

const greyAt = (cell) => Array(3).fill(IMAGE[cell]);

async function checkLabels(viewer, path) {
  await writeGrid(path(NAME), { data: IMAGE, shape: SHAPE });
  await viewer.drop(path(NAME));
  await viewer.settle();
  await viewer.set("Threshold slider", 180);
  assert.equal(await viewer.text("#name"), NAME);
  assert.equal(await viewer.page.locator("img[src=x]").count(), 0);
  const { count, threshold, result } = await viewer.assertSameAsCommand(path);
  assert.deepEqual([count, threshold], [15, 180]);
  const labels = await readGrid(result);
  const colors = colorsOf(labels);
  const colorAt = (cell) => (labels.data[cell] ? colors[cell] : halved(greyAt(cell)));
  await viewer.assertPicture(SHAPE, colorAt);
  return { labels, colorAt };
}

async function checkOtherViews(viewer, path, { labels, colorAt }) {
  const clicked = 10 * 34 + 12;
  const { x, y } = (await viewer.picture(SHAPE)).cells[clicked];
  const label = labels.data[clicked];
  await viewer.page.click("canvas", { position: { x, y } });
  await viewer.settle();
  assert.equal(await viewer.text("tr[aria-selected=true] td"), String(label));
  await eventually(() =>
    viewer.assertPicture(SHAPE, (cell) =>
      labels.data[cell] === label ? colorAt(cell) : halved(colorAt(cell)),
    ),
  );

  await viewer.page.keyboard.press("Escape");
  await viewer.view("Image");
  await viewer.assertPicture(SHAPE, greyAt);

  await viewer.view("Distance");
  const { result, max } = await viewer.assertSameAsCommand(path);
  const scale = colorsOf(await readGrid(result));
  await viewer.assertPicture(SHAPE, (cell) => (labels.data[cell] ? scale[cell] : colorAt(cell)), 4);
  assert.equal(await viewer.text("#legend :last-child"), `${Number(max.toPrecision(4))} pixels`);

  await viewer.view("Voronoi");
  const owners = colorsOf(await readGrid((await viewer.assertSameAsCommand(path)).result));
  await viewer.assertPicture(SHAPE, (cell) =>
    labels.data[cell] ? owners[cell] : halved(owners[cell]),
  );
}

/** A flat lattice in survey coordinates, a point without any, and two twins that lie apart. */
async function checkCloud(viewer, path) {
  const { page } = viewer;
  const lattice = [...Array(49).keys()].map((i) => [(i % 7) - 3, Math.floor(i / 7) - 3]);
  const places = [...lattice, [NaN, 0], [-7, 0], [-7, 0], [7, 0], [7, 0]];
  const points = places.flatMap(([x, y]) => [5e5 + x, 5.4e6 + y, 3]);
  await writeCloud(path("flat.ply"), Float64Array.from(points));
  await page.setInputFiles("#picker", path("flat.ply"));
  await viewer.settle();
  await viewer.set("Radius", 1);
  assert.equal((await viewer.assertSameAsCommand(path)).count, 3);

  /** How many dots of a colour are on show, judged by their area. */
  const assertDots = (color, count, side = 6) =>
    eventually(async () => assert.equal((await viewer.pixelsOf(color)).length / side ** 2, count));
  const colorOf = (Type, value) => colorsOf({ data: Type.of(value), shape: [1, 1] })[0];
  await assertDots(colorOf(Uint32Array, 1), 49);
  await assertDots(colorOf(Uint32Array, 3), 1);
  await viewer.view("Normal");
  await assertDots([0, 0, 255], 51);
  await viewer.view("Height");
  await assertDots(colorOf(Float32Array, 0), 51);

  await page.click("canvas");
  await page
    .getByText("Point 24 at 500000.0, 5400000.0, 3.0, in cluster 1: 4 neighbours within 1")
    .waitFor();
  await assertDots(halved(colorOf(Float32Array, 0)), 2);
  await assertDots([255, 255, 255], 5, 8);
  await viewer.set("Radius", 1.5);
  assert.match(await viewer.text("#caption"), /8 neighbours within 1.5/);
  await assertDots([255, 255, 255], 9, 8);
  await viewer.set("Radius slider", -4);
  assert.equal(await viewer.count(), 51);
}

/** Runs in the worker: as in Firefox, a WebGPU canvas loses its configuration with each frame. */
function forgetConfigurations() {
  const { prototype } = OffscreenCanvas;
  const transfer = prototype.transferToImageBitmap;
  prototype.transferToImageBitmap = function () {
    const frame = transfer.call(this);
    this.getContext("webgpu")?.unconfigure();
    return frame;
  };
}

for (const webgpu of [true, false]) {
  describe(webgpu ? "with WebGPU" : "without WebGPU", () => {
    let browser;
    before(async () => (browser = await launchBrowser({ webgpu })));
    after(() => browser.close());

    for (const isolated of [true, false]) {
      test(
        isolated ? "served by vicinal view" : "as static files, not isolated",
        async (context) => {
          const { path } = workspace(context);
          const { url } = await (isolated
            ? serveWithCommand(context, ["--threads", "2"])
            : serveStatically(context));
          const viewer = await Viewer.open(context, browser, url);
          assert.equal(await viewer.page.evaluate(() => crossOriginIsolated), isolated);
          if (webgpu) viewer.page.on("worker", (worker) => worker.evaluate(forgetConfigurations));
          const engine = webgpu ? /^GPU/ : isolated ? /^CPU, 2 threads$/ : /^CPU, 1 thread$/;

          const labelled = await checkLabels(viewer, path);
          assert.match(await viewer.text("#engine"), engine);
          assert.match(await viewer.text("#time"), /^[\d.]+ ms$/);
          if (!isolated) return;
          await checkOtherViews(viewer, path, labelled);
          await checkCloud(viewer, path);
          const isWebGl = await viewer.page.$eval("canvas", (at) => !!at.getContext("webgl2"));
          assert.equal(isWebGl, !webgpu);
          assert.match(await viewer.text("#engine"), engine);
        },
      );
    }
  });
}

test("the CPU takes over from a GPU that is lost, or cannot compile", async (context) => {
  const { path } = workspace(context);
  const browser = await launchBrowser({ webgpu: true });
  const viewer = await Viewer.open(context, browser, (await serveWithCommand(context)).url);
  context.after(() => browser.close());
  await writeGrid(path("in.png"), { data: IMAGE, shape: SHAPE });
  await viewer.drop(path("in.png"));
  const faults = {
    "the device was lost": () => {
      const create = GPUDevice.prototype.createCommandEncoder;
      GPUDevice.prototype.createCommandEncoder = function () {
        this.destroy();
        return create.call(this);
      };
    },
    "cannot compile": () => {
      GPUDevice.prototype.createComputePipelineAsync = () => Promise.reject(new Error("no"));
    },
  };
  for (const [index, [reason, inject]] of Object.entries(faults).entries()) {
    await viewer.set("Engine", "gpu");
    assert.equal(await viewer.text("#notes"), "");
    await viewer.page.workers().at(-1).evaluate(inject);
    await viewer.change("Fill holes", index === 0);
    await viewer.change("Split touching objects", index === 1);
    await viewer.page.getByText(/^CPU, /).waitFor();
    assert.match(await viewer.text("#notes"), new RegExp(`taken over.*${reason}`));
    await viewer.assertSameAsCommand(path);
  }
});
