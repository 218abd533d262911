// The picture, table, downloads and command belong to the file and the settings that are on show.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { encode } from "fast-png";
import { writeGrid } from "vicinal/node";
import { drawn } from "../support/command.js";
import { colorsOf, labelColor, onBothEngines } from "../support/viewer.js";

const gridOf = (Type, shape, valueAt) => ({
  data: Type.from({ length: shape.reduce((cells, size) => cells * size) }, (_, cell) =>
    valueAt(cell),
  ),
  shape,
});

function palettePng(row) {
  const palette = Array.from({ length: 9 }, (_, at) => [20 * at, 255 - 20 * at, 0]);
  return encode({ width: row.length, height: 1, channels: 1, data: Uint8Array.from(row), palette });
}

onBothEngines((start) => {
  test("unnamed axes are read as on the command line, and settings outlast a new reading", async (context) => {
    const { viewer, page, path, show } = await start(context);
    const volume = gridOf(Uint8Array, [5, 4, 6], (cell) => 1 + ((cell * 7) % 11));
    for (const name of ["volume.npy", "pages.tif"]) {
      await show(name, volume);
      assert.equal(await viewer.text("#facts"), "5 × 4 × 6");
    }
    await show(
      "colour.npy",
      gridOf(Uint8Array, [16, 16, 3], (cell) => (cell % 3 === 1 ? cell % 7 : 9)),
    );
    assert.equal(await viewer.text("#facts"), "16 × 16");
    assert.deepEqual(await page.locator("#channel option").allTextContents(), [
      "0",
      "1",
      "2",
      "gray",
    ]);

    await viewer.set("Foreground", "below");
    await viewer.set("Threshold", 2);
    await viewer.set("Minimum size", 2);
    await viewer.view("Outlines");
    await viewer.set("Channel", 1);
    const flags = /--channel 1 (--spacing 2 )?--threshold 2 --invert --min-size 2 --outlines/;
    assert.match(await viewer.text("#command"), flags);
    await page.click("#unfold");
    await viewer.change("Spacing", 2);
    await page.getByText("Read again").click();
    await viewer.assertSameAsCommand(path);
    assert.match(await viewer.text("#command"), flags);
    await page.click("#unfold");
    assert.equal(await viewer.control("Spacing").inputValue(), "2");
  });

  test("an image with a palette and no 0 gets a threshold, and colours wrap as previews do", async (context) => {
    const { viewer, path, show } = await start(context);
    writeFileSync(path("palette.png"), palettePng([1, 5, 2, 8, 1, 7]));
    await show("palette.png");
    assert.equal((await viewer.assertSameAsCommand(path)).count, 3);

    const shape = [50, 90];
    await show(
      "many.tif",
      gridOf(Uint8Array, shape, (cell) => +(cell % 2 === 0 && cell % 180 < 90)),
    );
    assert.equal(await viewer.count(), 1125);
    const labels = gridOf(Uint32Array, shape, (cell) =>
      cell % 2 === 0 && cell % 180 < 90 ? 1 + 45 * Math.floor(cell / 180) + (cell % 180) / 2 : 0,
    );
    const colors = colorsOf(labels);
    await viewer.assertPicture(shape, (cell) => colors[cell]);
  });

  test("NaN is not below a threshold, and a mark for missing data opens", async (context) => {
    const { viewer, path, show } = await start(context);
    await show("gaps.nii", { data: Float32Array.of(1, NaN, 2, 9, 8, -3.4e38), shape: [1, 6] });
    assert.match(await viewer.text("#notes"), /mark missing data/);
    assert.deepEqual([await viewer.text("#least"), await viewer.text("#greatest")], ["1", "9"]);
    await viewer.set("Foreground", "below");
    await viewer.assertSameAsCommand(path);
    await viewer.set("Threshold", 5);
    assert.deepEqual(
      (await viewer.rows()).map(([, size]) => size),
      [1, 1, 1],
    );
    await viewer.assertSameAsCommand(path);
  });

  test("a setting that cannot be used takes the result away, on either engine", async (context) => {
    const { viewer, page, path, show, engine } = await start(context);
    await show("ramp.tif", drawn("13579753"));
    const assertNothingShown = async (fault) => {
      await viewer.settle();
      assert.match(await viewer.text("#fault"), fault);
      assert.deepEqual([await viewer.text("#count"), await viewer.text("#command")], ["–", ""]);
      assert.equal(await page.locator("tbody tr, #downloads button, #histogram rect").count(), 0);
      const { cells } = await viewer.picture([1, 8]);
      assert.ok(
        cells.every(({ color }) => new Set(color).size === 1),
        "the picture is grey",
      );
    };
    await viewer.set("Minimum size", "1.5");
    await viewer.set("Threshold slider", 6);
    await assertNothingShown(/^“Minimum size” must be a whole number of 0 or more$/);
    await viewer.set("Engine", engine === "GPU" ? "cpu" : "gpu");
    await assertNothingShown(/Minimum size/);
    await viewer.set("Engine", engine.toLowerCase());
    await viewer.set("Minimum size", 1);
    assert.equal((await viewer.assertSameAsCommand(path)).threshold, 6);
    await viewer.set("Threshold", "1,000");
    await assertNothingShown(/may be 1000 or 1.000/);
    await viewer.set("Threshold", 6);
    await viewer.set("Smoothing", 1e6);
    await assertNothingShown(/^“Smoothing” /);
  });

  test("words and counts fit the view", async (context) => {
    const { viewer, page, path, show } = await start(context);
    await show("two.tif", drawn("111....1"));
    await viewer.view("Voronoi");
    await viewer.pointAt([1, 8], [0, 0], "click");
    assert.match(
      await viewer.text("#caption"),
      /^Voronoi region 1 has 5 pixels, and touches Voronoi region 2/,
    );
    assert.equal(await page.getAttribute("#save-table", "title"), "Download two-voronoi.csv");
    await viewer.view("Distance");
    assert.match(await viewer.text("#caption"), /^Component 1 has 3 pixels/);
    await viewer.set("Minimum size", 2);
    assert.equal((await viewer.assertSameAsCommand(path)).count, 1);
    await viewer.pointAt([1, 8], [0, 7]);
    assert.match(await viewer.text("#pointed"), /value 1 · distance 0 pixels$/);
  });

  test("a patient's head is up, and a selection, slice and order outlast view and engine", async (context) => {
    const { viewer, page, show, engine } = await start(context);
    const affine = [
      [-3, 0, 0, 0],
      [0, 3, 0, 0],
      [0, 0, 3, 0],
      [0, 0, 0, 1],
    ];
    const marked = new Map([
      [0, 1],
      [22, 2],
      [23, 2],
    ]);
    const head = gridOf(Uint8Array, [4, 2, 3], (cell) => marked.get(cell) ?? 0);
    await show("head.nii", { ...head, spacing: [3, 3, 3], meta: { affine } });
    const shown = async (...rows) => {
      const { data, shape } = drawn(...rows);
      await viewer.assertPicture(shape, (cell) => labelColor(data[cell]));
      return (await page.locator("#marks b").allTextContents()).join("");
    };
    await viewer.set("Slice along z", 3);
    assert.equal(await shown(".22", "..."), "RLAP");
    await viewer.set("Slice along x", 0);
    assert.equal(await shown("..", "..", "..", "1."), "PASI");
    await viewer.set("Slice along y", 0);
    await viewer.set("Slice along y", 1);
    assert.equal(await shown(".22", "...", "...", "..."), "RLSI");

    await page.getByRole("button", { name: "Voxels", exact: true }).click();
    await viewer.settle();
    await page.click("tbody tr");
    await viewer.view("Outlines");
    await viewer.set("Engine", engine === "GPU" ? "cpu" : "gpu");
    assert.equal(await viewer.text("tr[aria-selected=true] td"), "2");
    assert.equal(await viewer.text("th[aria-sort=descending]"), "Voxels");
    assert.equal(await viewer.text("#slices [aria-pressed=true]"), "y");
    await viewer.view("Labels");
    assert.ok((await viewer.pixelsOf([255, 255, 255])).length > 100, "a box marks the region");
    await viewer.set("Slice along y", 0);
    assert.deepEqual(await viewer.pixelsOf([255, 255, 255]), []);
  });

  test("files that fail, or still open, leave the right one on the right engine", async (context) => {
    const { viewer, page, path, show, engine } = await start(context);
    await writeGrid(path("good.tif"), drawn("1.1"));
    await page.setInputFiles("#picker", path("good.tif"));
    await page.click("#home");
    await viewer.settle();
    assert.equal(await page.getAttribute("body", "data-kind"), "none");

    await viewer.change("Engine", engine === "GPU" ? "cpu" : "gpu");
    await page.evaluate((to) => {
      const menu = document.querySelector("#backend");
      const choose = () => Object.assign(menu, { value: to }).dispatchEvent(new Event("change"));
      document.querySelector("#picker").addEventListener("change", choose, { once: true });
    }, engine.toLowerCase());
    await show("good.tif");
    assert.equal(await page.inputValue("#backend"), engine.toLowerCase());

    for (const [name, text, message] of [
      ["cut.tif", "II*\0", /^cut.tif: /],
      ["empty.csv", "x,y,z\n", /^empty.csv has no points$/],
      ["zarr.json", "{}", /^zarr.json is no pipeline/],
    ]) {
      writeFileSync(path(name), text);
      await viewer.drop(path(name));
      assert.match(await viewer.outcome(), message);
    }
    await page.click("#unfold");
    await page.getByText("Read again").click();
    assert.equal(await viewer.count(), 2);
    assert.equal(await viewer.text("#name"), "good.tif");
    await viewer.drop(path("cut.tif"));
    await viewer.outcome();
    await page.click("#home");
    await viewer.settle();
  });

  test("a table's coordinates are chosen from its columns, and no message names a flag", async (context) => {
    const { viewer, page, path } = await start(context, { viewport: { width: 320, height: 600 } });
    writeFileSync(
      path("points.csv"),
      "Nr;Quer;Längs;Auf;<i>Wert\n1;10,5;20,5;3,5;7\n2;10,6;20,5;3,5;8\n",
    );
    await viewer.drop(path("points.csv"));
    assert.match(await viewer.outcome(), /^choose which of the file's columns are x, y and z$/);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
    for (const [axis, name] of Object.entries({ x: "Quer", y: "Längs", z: "Auf" }))
      await viewer.change(axis, name);
    await page.getByText("Read again").click();
    await viewer.settle();
    await viewer.set("Radius", 1);
    assert.deepEqual((await viewer.rows())[0].slice(0, 4), [1, 2, 10.55, 20.5]);
    await viewer.assertSameAsCommand(path);
    await viewer.set("DBSCAN points", 0);
    assert.match(await viewer.text("#fault"), /^“DBSCAN points” must be/);
    assert.equal(await viewer.text("#count"), "–");
    await page.click("#reset");

    writeFileSync(path("numbered.txt"), "1 0.5 0.5 0.5\n2 0.6 0.5 0.5\n3 0.9 0.5 0.5\n");
    await viewer.drop(path("numbered.txt"));
    assert.match(await viewer.outcome(), /“Columns” id,x,y,z or “Columns” x,y,z/);
    await viewer.change("Columns", "id,x,y,z");
    await page.getByText("Read again").click();
    await viewer.settle();
    await viewer.set("Radius", 0.2);
    assert.equal((await viewer.assertSameAsCommand(path)).count, 2);
  });

  test("on small screens the picture shows a chosen row, and the downloads are in view", async (context) => {
    const { viewer, page, show } = await start(context);
    const lone = 150 * 400 + 300;
    await show(
      "speck.tif",
      gridOf(Uint8Array, [300, 400], (cell) => +(cell === lone)),
    );
    const isInView = (selector) =>
      page.$eval(selector, (element) => {
        const { top, bottom } = element.getBoundingClientRect();
        return top >= 0 && bottom <= innerHeight;
      });
    for (const [width, height] of [
      [1366, 650],
      [1024, 700],
      [360, 640],
    ]) {
      await page.setViewportSize({ width, height });
      await page.click("#fit");
      if (width > 1000) assert.ok(await isInView("#save-table"));
      await page.click("tbody tr");
      await viewer.settle();
      assert.ok(await isInView("canvas"));
      assert.ok((await viewer.pixelsOf(labelColor(1))).length > 1000, `at ${width}`);
    }
  });
});
