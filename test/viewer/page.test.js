// What the page does on any engine, tried on the CPU.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { encode } from "fast-png";
import { decodeGrid } from "vicinal/io";
import { writeGrid } from "vicinal/node";
import { dicomOf } from "../io/writers/dicom.js";
import { launchBrowser } from "../support/browser.js";
import { drawn, MAIN, workspace } from "../support/command.js";
import { FIXTURES } from "../support/files.js";
import { eventually, labelColor, serveWithCommand, Viewer } from "../support/viewer.js";
import { discs } from "./scenes.js";

let browser;
before(async () => (browser = await launchBrowser({ webgpu: false })));
after(() => browser.close());

async function start(context, space = workspace(context), args = []) {
  const { url } = await serveWithCommand(context, args, space.path("."));
  const viewer = await Viewer.open(context, browser, url);
  return { ...space, viewer, page: viewer.page };
}

test("a served folder is a volume, with a slice on each axis and a linked table", async (context) => {
  const space = workspace(context);
  mkdirSync(space.path("stack"));
  const slices = {
    1: ["11..", "....", "...."],
    2: ["....", "....", "...."],
    10: ["...1", "....", "111."],
  };
  for (const [z, rows] of Object.entries(slices)) {
    await writeGrid(space.path(`stack/${z}.png`), drawn(...rows));
  }
  const { viewer, page, path } = await start(context, space, ["stack"]);
  await page.click("#as-depth");
  await page.getByText("3 × 3 × 4").waitFor();
  assert.equal(await viewer.count(), 3);
  assert.equal((await viewer.runCommand(path("."))).count, 3);

  const assertShown = (...rows) =>
    eventually(async () => {
      const { data, shape } = drawn(...rows);
      const shown = (await viewer.picture(shape)).cells.map(({ color }) => color);
      assert.deepEqual(shown, Array.from(data, labelColor));
    });
  await viewer.set("Slice along z", 2);
  await assertShown("...2", "....", "333.");
  await viewer.set("Slice along y", 0);
  await assertShown("11..", "....", "...2");
  await viewer.set("Slice along x", 0);
  await assertShown("1..", "...", "..3");
  await page.press("canvas", "PageDown");
  await page.press("canvas", "PageDown");
  await assertShown("...", "...", "..3");

  await page.getByRole("button", { name: "Voxels", exact: true }).click();
  await eventually(async () =>
    assert.deepEqual(
      (await viewer.rows()).map(([label]) => label),
      [3, 1, 2],
    ),
  );
  await page.press("#rows", "End");
  await page.getByText("Component 2 has 1 voxel").waitFor();
  await assertShown("...", "...", "2..");
  assert.deepEqual(await page.locator("#histogram title").allTextContents(), [
    "1 component of 1 voxel",
    "2 components of 2 to 3 voxels",
  ]);
});

test("a folder can be dropped, and labels follow a slider that is still held", async (context) => {
  const { viewer, page, path } = await start(context);
  mkdirSync(path("ramp"));
  for (const z of [0, 1]) await writeGrid(path(`ramp/${z}.tif`), drawn("1.3.5.7.9"));
  await viewer.dropFolders(path("ramp"));
  await page.click("#as-depth");
  await page.getByText("2 × 1 × 9").waitFor();
  assert.equal((await viewer.runCommand(path("."))).count, await viewer.count());

  await viewer.set("Foreground", "above");
  const { x, y, width } = await page.getByLabel("Threshold slider").boundingBox();
  await page.mouse.move(x + 8, y + 8);
  await page.mouse.down();
  const counts = [];
  for (const threshold of [2, 4, 6, 8]) {
    await page.mouse.move(x + 8 + ((width - 16) * threshold) / 9, y + 8);
    counts.push(await viewer.count());
  }
  assert.deepEqual(counts, [4, 3, 2, 1]);
});

test("a million rows scroll and sort, and a dragged slider ends on its last value", async (context) => {
  const { viewer, page, path } = await start(context);
  await page.getByText("Specks").click();
  const count = await viewer.count();
  assert.ok(count > 1e6, `${count}`);
  await page.$eval("#rows", (rows) => (rows.scrollTop = rows.scrollHeight));
  await eventually(async () => assert.equal((await viewer.rows()).at(-1)[0], count));
  assert.ok((await viewer.rows()).length < 30);
  await page.getByRole("button", { name: "Pixels", exact: true }).click();
  const [label, size, y, x] = await eventually(async () => {
    const sizes = (await viewer.rows()).map((row) => row[1]);
    assert.ok(sizes.every((size, i) => size > 10 && !(size > sizes[i - 1])));
    return (await viewer.rows())[0];
  });
  assert.ok(y < 4096 && x < 4096);

  // The picture is painted in parts at this size. Zoomed in, it still shows the chosen region.
  for (let step = 0; step < 12; step++) await page.press("canvas", "+");
  await page.click("tbody tr");
  await page.getByText(`Component ${label} has ${size} pixels`).waitFor();
  const countBright = () => {
    const canvas = document.querySelector("canvas");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const isBright = (at) =>
      Math.max(...data.subarray(at, at + 3)) > 128 && data[at] !== data[at + 1];
    return new Uint32Array(data.buffer).filter((_, pixel) => isBright(4 * pixel)).length;
  };
  const cellPixels =
    (((await page.locator("canvas").boundingBox()).height - 104) / 4096) * 1.4 ** 12;
  await eventually(async () => {
    const cells = (await page.evaluate(countBright)) / cellPixels ** 2;
    assert.ok(Math.abs(cells / size - 1) < 0.3, `${cells} cells are bright, not ${size}`);
  });

  await page.$eval("#threshold-slider", (slider) => {
    for (let value = 100; value <= 250; value += 5) {
      slider.value = value;
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    }
  });
  writeFileSync(path("specks.tif"), await viewer.download("#save-sample"));
  const facts = await viewer.runCommand(path("."));
  assert.deepEqual([facts.threshold, facts.count], [250, await viewer.count()]);
});

test("each decoder loads in the page, and channels, frames and columns are chosen", async (context) => {
  const { viewer, page, path } = await start(context);
  const drop = async (...names) => {
    for (const name of names) copyFileSync(join(FIXTURES, name), path(name));
    await viewer.drop(...names.map(path));
    assert.equal(await viewer.count(), (await viewer.runCommand(path("."))).count, names[0]);
  };
  for (const name of ["progressive.jpg", "zstd.tif", "fax.tif", "extra.laz", "rows.npy"])
    await drop(name);
  await drop("detached.raw", "detached.nhdr");
  await drop("imagej.tif");
  await viewer.set("Time point", 1);
  assert.match(await viewer.text("#command"), /--channel 0 --frame 1/);
  const { outputs } = await viewer.runCommand(path("."));
  assert.deepEqual(await viewer.download("#save-result"), readFileSync(path(outputs[0])));

  writeFileSync(path("open.txt"), "7\t1,250\t2,500\t3\n");
  await viewer.drop(path("open.txt"));
  assert.match(await viewer.outcome(), /may mark decimals or thousands/);
  await page.getByLabel("Decimal mark").selectOption(",");
  await viewer.change("Columns", "id, x, y, z");
  await page.getByText("Read again").click();
  assert.equal(await viewer.count(), 1);
  assert.match(await viewer.text("#command"), /--columns id,x,y,z --decimal ,/);
});

test("DICOM slices open by their series, and distances without a background are told", async (context) => {
  const { viewer, page, path } = await start(context);
  const names = ["IM1", "IM2"];
  names.forEach((name, i) => {
    const elements = { rows: 1, columns: 3, seriesNumber: i, seriesId: `2.25.${i}` };
    writeFileSync(path(name), dicomOf(Uint8Array.of(1, i, 1), elements));
  });
  await viewer.drop(...names.map(path));
  assert.match(await viewer.outcome(), /several series: choose one$/);
  assert.deepEqual(
    await page
      .locator("#reading :is(input, option):visible, #reading select:visible option")
      .allTextContents(),
    ["0 for CT number 0 with 1 × 1 × 3", "1 for CT number 1 with 1 × 1 × 3"],
  );
  await viewer.change("Series", 1);
  await page.getByText("Read again").click();
  assert.equal(await viewer.count(), 0);
  await viewer.set("Threshold", 0);
  assert.equal(await viewer.count(), 1);
  assert.match(await viewer.text("#command"), /--series 1/);
  await page.locator("#views").getByText("Distance").click();
  await viewer.settle();
  assert.match(await viewer.text("#notes"), /distances are infinite: check “Threshold”/);

  mkdirSync(path("scan"));
  [2, 0, 1].forEach((z, i) => {
    const elements = { rows: 1, columns: 3, position: [0, 0, z], orientation: [1, 0, 0, 0, 1, 0] };
    writeFileSync(path(`scan/IM${i}`), dicomOf(Uint8Array.of(z & 1, 0, 1 - (z & 1)), elements));
  });
  await page.click("#reset");
  await page.setInputFiles("#folder-picker", path("scan"));
  assert.equal(await viewer.count(), 3);
  assert.match(await viewer.text("#command"), /^vicinal label scan /);
  await viewer.assertSameAsCommand(path);
});

test("a bad file is explained in words, and leaves the last one on show", async (context) => {
  const { viewer, page, path } = await start(context);
  await writeGrid(path("good.png"), drawn("1.2.", "...2"));
  writeFileSync(path("<b>cut.png"), readFileSync(path("good.png")).subarray(0, 40));
  await viewer.drop(path("good.png"));
  assert.equal(await viewer.count(), 2);
  await viewer.drop(path("<b>cut.png"));
  assert.match(await viewer.outcome(), /^<b>cut.png: the file is cut short/);
  await page.getByText("Dismiss").click();
  await viewer.set("Minimum size", 2);
  assert.deepEqual(await viewer.rows(), [[1, 2, 0.5, 2.5]]);

  await page.setViewportSize({ width: 360, height: 640 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  const ground = () => page.$eval("body", (body) => getComputedStyle(body).backgroundColor);
  const light = await ground();
  await page.click("#theme");
  const dark = await ground();
  assert.notEqual(dark, light);
  await page.reload();
  assert.equal(await ground(), dark);
});

test("controls have the help, the default and the limits of their flags", async (context) => {
  const { viewer, page, path } = await start(context);
  await writeGrid(path("discs.nrrd"), discs());
  await viewer.drop(path("discs.nrrd"));
  await viewer.settle();
  const help = spawnSync(process.execPath, [MAIN, "label", "--help"], {
    encoding: "utf8",
  }).stdout.replace(/\s+/g, " ");
  const titles = await page.$$eval("[data-for=grid] label[title]", (labels) =>
    labels.map(({ title }) => title),
  );
  assert.ok(titles.length > 15);
  for (const title of titles) assert.ok(title && help.includes(title), title);

  await viewer.set("Smoothing", 0.01);
  assert.match(await viewer.text("#fault"), /^“Smoothing” 0.01 would do nothing.*2px.*“Spacing”/);
  assert.equal(await viewer.control("Smoothing").getAttribute("aria-invalid"), "true");
  await viewer.set("Smoothing", "1px × 0,5");
  await viewer.set("Median", "1px");
  await viewer.set("Threshold", "local");
  await viewer.set("Local sigma", 4);
  await viewer.set("Local offset", 10);
  await viewer.set("Opening", 1);
  await viewer.set("Keep largest", 1);
  assert.match(await viewer.text("#command"), /--median 1px --smooth 1px,0.5 --threshold local/);
  assert.equal((await viewer.assertSameAsCommand(path)).count, 1);

  await viewer.set("Foreground", "values");
  await viewer.set("Keep largest", "");
  assert.match(await viewer.text("#command"), /^vicinal label discs.nrrd --background 0 -o/);
  await viewer.assertSameAsCommand(path);

  await page.click("#home");
  await page.getByText("Orchard").click();
  await viewer.settle();
  assert.equal(await viewer.control("Minimum size").inputValue(), "");
  assert.equal(await viewer.control("DBSCAN points").getAttribute("placeholder"), "1");
});

test("a spacing that is given goes into the downloads", async (context) => {
  const { viewer, page, path } = await start(context);
  await writeGrid(path("bar.nrrd"), { ...drawn(".....", ".111.", "....."), spacing: [1, 1] });
  await viewer.drop(path("bar.nrrd"));
  await viewer.settle();
  await page.click("#unfold");
  await viewer.change("Spacing", "2 × 3 × 4");
  await page.getByText("Read again").click();
  assert.match(await viewer.outcome(), /^“Spacing” does not suit a grid of 3 × 5/);
  await viewer.change("Spacing", "2 x 0,5");
  await page.getByText("Read again").click();
  await viewer.view("Distance");
  const { data, spacing } = await decodeGrid(await viewer.download("#save-result"));
  assert.deepEqual([spacing, data[7]], [[2, 0.5], 1]);
  await viewer.assertSameAsCommand(path);
  await viewer.assertSameAsPipeline(path);
});

test("a colour picture starts on its brightness", async (context) => {
  const { viewer, path } = await start(context);
  const data = Uint8Array.of(200, 0, 0, 0, 0, 0, 0, 200, 0);
  writeFileSync(path("colour.png"), encode({ width: 3, height: 1, channels: 3, data }));
  await viewer.drop(path("colour.png"));
  assert.equal((await viewer.assertSameAsCommand(path)).count, 2);
  assert.equal(await viewer.control("Channel").inputValue(), "gray");
  await viewer.set("Channel", 0);
  assert.equal(await viewer.count(), 1);
  await viewer.set("Channel", "gray");
  assert.equal((await viewer.assertSameAsPipeline(path)).count, 2);
});

test("a served series with a missing slice opens once the gap has an answer", async (context) => {
  const space = workspace(context);
  mkdirSync(space.path("scan"));
  for (const z of [0, 1, 2, 4]) {
    const elements = { rows: 1, columns: 3, position: [0, 0, z], orientation: [1, 0, 0, 0, 1, 0] };
    writeFileSync(space.path(`scan/IM${z}`), dicomOf(Uint8Array.of(1, 0, 1), elements));
  }
  const { viewer, page, path } = await start(context, space, ["scan"]);
  assert.match(await viewer.outcome(), /“Missing slices” nearest/);
  await viewer.change("Missing slices", "nearest");
  await page.getByText("Read again").click();
  assert.equal((await viewer.assertSameAsCommand(path)).count, 2);
  assert.equal(await viewer.text("#facts"), "5 × 1 × 3");
  assert.match(await viewer.text("#command"), /--missing-slices nearest/);
});
