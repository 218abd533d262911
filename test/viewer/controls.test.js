// Each control does its part of a job, and the offered command gives the same files.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { readCloud, readGrid } from "vicinal/node";
import { drawn } from "../support/command.js";
import { colorsOf, eventually, halved, labelColor, onBothEngines } from "../support/viewer.js";
import { DISCS, discs, yard } from "./scenes.js";

async function checkFinding({ viewer, path }) {
  const steps = [
    ["Background radius", 4.5, 3],
    ["Smoothing", "0,4", 2],
    ["Fill holes", true, 2],
    ["Split touching objects", true, 3],
    ["Prominence", 3, 2],
    ["Prominence", "", 3],
  ];
  const sizes = [];
  for (const [label, value, count] of steps) {
    await viewer.set(label, value);
    assert.equal((await viewer.assertSameAsCommand(path)).count, count, label);
    sizes.push((await viewer.rows()).at(-1)[1]);
  }
  assert.ok(sizes[2] > sizes[1], "the ring is filled");
  assert.match(await viewer.text("#command"), /--smooth 0.4 --subtract-background 4.5 /);
}

async function checkLooking({ viewer, page, path }) {
  await viewer.view("Image");
  const greys = (await viewer.picture(DISCS)).cells.map(({ color }) => color);
  await viewer.view("Outlines");
  const { result, outputs } = await viewer.assertSameAsCommand(path);
  assert.ok(outputs.includes("discs-outlines.geojson"));
  const labels = await readGrid(result);
  const isEdge = (cell) =>
    [-64, -1, 1, 64].some((step) => labels.data[cell + step] !== labels.data[cell]);
  const colors = colorsOf(labels);
  await viewer.assertPicture(DISCS, (cell) =>
    labels.data[cell] && isEdge(cell) ? colors[cell] : greys[cell],
  );

  await viewer.view("Labels");
  await viewer.pointAt(DISCS, [14, 10], "click");
  assert.match(await viewer.text("#caption"), /^Object 1 has \d+ pixels, and touches object 2$/);
  assert.match(
    await viewer.text("#pointed"),
    /^y 14, x 10 · value 120 · filtered [\d.]+ · object 1$/,
  );
  const { cells } = await viewer.picture(DISCS);
  const middles = [14 * 64 + 10, 14 * 64 + 25, 26 * 64 + 48].map((cell) => cells[cell].color);
  assert.deepEqual(middles, [labelColor(1), labelColor(2), halved(labelColor(3))]);
  await page.keyboard.press("Escape");

  const [length, unit] = (await viewer.text("#scale-bar")).trim().split(" ");
  const bar = (await page.locator("#scale-bar i").boundingBox()).width;
  const { width } = await viewer.picture(DISCS);
  assert.equal(unit, "µm");
  assert.ok(Math.abs(bar / length - width / 32) < 0.2, `${bar} pixels for ${length} µm`);

  await viewer.view("Image");
  await viewer.set("White", 0.25);
  await viewer.set("Black", 0.2);
  const levels = new Set((await viewer.picture(DISCS)).cells.map(({ color }) => color[0]));
  assert.ok(levels.size < new Set(greys.map(([level]) => level)).size / 2 && levels.has(255));
}

async function checkMeasuring({ viewer, page, path }) {
  await viewer.set("Shape columns", true);
  await viewer.view("Thickness");
  const { result, max } = await viewer.assertSameAsCommand(path);
  const map = await readGrid(result);
  const peak = `${Number(max.toPrecision(4))} µm`;
  assert.equal(await viewer.text("#legend :last-child"), peak);
  const thickest = map.data.indexOf(max);
  await viewer.pointAt(DISCS, [Math.floor(thickest / 64), thickest % 64]);
  assert.ok((await viewer.text("#pointed")).endsWith(`thickness ${peak}`));
  assert.deepEqual((await viewer.picture(DISCS)).cells[thickest].color, colorsOf(map)[thickest]);

  await viewer.set("Histogram of", "perimeter");
  const at = (await page.locator("th").allTextContents()).indexOf("Perimeter");
  const perimeters = (await viewer.rows()).map((row) => row[at]);
  const ends = [await viewer.text("#smallest"), await viewer.text("#largest")].map(Number);
  assert.deepEqual(ends, [Math.min(...perimeters), Math.max(...perimeters)]);
  const titles = await page.locator("#histogram title").allTextContents();
  assert.equal(
    titles.reduce((sum, title) => sum + parseInt(title), 0),
    3,
  );
}

async function checkLabelImage({ viewer, path, show }) {
  await show("made.tif", drawn("77.5.", "..55.", "7...."));
  assert.equal(await viewer.count(), 3);
  await viewer.set("Foreground", "labels");
  assert.match(await viewer.text("#command"), /^vicinal measure made.tif /);
  assert.equal((await viewer.assertSameAsCommand(path)).count, 2);
  assert.deepEqual(
    (await viewer.rows()).map((row) => row.slice(0, 2)),
    [
      [5, 3],
      [7, 3],
    ],
  );
  await viewer.pointAt([3, 5], [2, 0], "click");
  assert.equal(await viewer.text("#caption"), "Label 7 has 3 pixels, and touches no other");
  assert.deepEqual((await viewer.picture([3, 5])).cells[0].color, labelColor(7));
}

onBothEngines((start) => {
  test("touching objects under uneven light are found, looked at and measured", async (context) => {
    const space = await start(context);
    await space.show("discs.nrrd", discs());
    await checkFinding(space);
    await checkLooking(space);
    await checkMeasuring(space);
    await checkLabelImage(space);
  });

  test("the saved pipeline gives the page's files in every view", async (context) => {
    const { viewer, path, show } = await start(context);
    await show("discs.nrrd", discs());
    await viewer.set("Background radius", "9px");
    await viewer.set("Threshold", "li");
    await viewer.set("Split touching objects", true);
    await viewer.set("Minimum size", 2);
    await viewer.set("Shape columns", true);
    for (const view of ["Outlines", "Distance", "Thickness", "Voronoi"]) {
      await viewer.view(view);
      assert.equal((await viewer.assertSameAsPipeline(path)).count, 3, view);
    }
    await show("made.tif", drawn("77.5.", "..55.", "7...."));
    await viewer.set("Foreground", "labels");
    await viewer.view("Distance");
    assert.equal((await viewer.assertSameAsPipeline(path)).count, 2);
    await viewer.assertSameAsCommand(path);
  });

  test("a cloud loses its ground or a plane, takes any colour, and is picked where it is drawn", async (context) => {
    const { viewer, page, path, show } = await start(context);
    await show("yard.las", yard());
    await viewer.set("Radius", "0,8");
    assert.equal(await viewer.count(), 1);
    for (const [removal, label, reach] of [
      ["plane", "Up to a distance of", 0.1],
      ["ground", "Up to a height of", 0.3],
    ]) {
      await viewer.set("Take out", removal);
      await viewer.set(label, reach);
      assert.equal((await viewer.assertSameAsCommand(path)).count, 3);
      assert.equal((await viewer.assertSameAsPipeline(path)).count, 3);
    }
    writeFileSync(path("out.laz"), await viewer.download("#save-laz"));
    const [packed, plain] = await Promise.all(
      ["out.laz", "yard-clusters.las"].map((name) => readCloud(path(name))),
    );
    assert.deepEqual(
      [packed.positions, packed.attributes.cluster],
      [plain.positions, plain.attributes.cluster],
    );

    // Points in front, of the floor or of another cluster, lie within a few pixels of these.
    for (const label of [1, 2, 3]) {
      const pixels = await viewer.pixelsOf(labelColor(label));
      for (const position of [pixels[0], pixels[pixels.length >> 1], pixels.at(-1)]) {
        await page.click("canvas", { position });
        await viewer.settle();
        assert.match(await viewer.text("#caption"), new RegExp(`in cluster ${label}:`));
        assert.match(await viewer.text("#pointed"), new RegExp(`^5000.* · cluster ${label}$`));
        await page.keyboard.press("Escape");
      }
      await viewer.settle();
    }

    const spreadOf = async (label) => {
      const across = (await viewer.pixelsOf(labelColor(label))).map(({ x }) => x);
      return Math.max(...across) - Math.min(...across);
    };
    const before = await spreadOf(3);
    await page.click("tbody tr:last-child");
    await viewer.settle();
    await eventually(async () => assert.ok((await spreadOf(3)) > 2 * before));
    assert.ok((await viewer.pixelsOf([255, 255, 255])).length > 100, "a frame marks it");
    await page.keyboard.press("Escape");
    await page.click("#fit");

    const [low, high] = colorsOf({ data: Float32Array.of(0, 1), shape: [1, 2] });
    await viewer.view("Attribute");
    await viewer.set("Colour by", "intensity");
    assert.equal(await viewer.text("#legend"), "100900");
    assert.ok((await viewer.pixelsOf(low)).length > 10 * (await viewer.pixelsOf(high)).length);
    await page.hover("canvas", { position: (await viewer.pixelsOf(high))[0] });
    await viewer.settle();
    assert.match(await viewer.text("#pointed"), /intensity 900$/);
    await viewer.view("Above ground");
    const top = Number(await viewer.text("#legend :last-child"));
    assert.ok(top > 1.5 && top < 1.9, `${top}`);
  });
});
