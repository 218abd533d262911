// Volumes in 3D, skeletons, and what the page does with clouds beyond clustering them.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { decodeCloud, decodeGrid, decodeMesh } from "vicinal/io";
import { readGrid, writeCloud, writeMesh } from "vicinal/node";
import { drawn } from "../support/command.js";
import { eventually, halved, labelColor, onBothEngines } from "../support/viewer.js";
import { yard } from "./scenes.js";

/** A bar of 3 × 3 × 20 voxels through the middle, and a cube of 2 × 2 × 2 in a corner. */
function barAndCube() {
  const data = Uint8Array.from({ length: 11 * 11 * 24 }, (_, at) => {
    const [z, y, x] = [Math.floor(at / 264), Math.floor(at / 24) % 11, at % 24];
    const isBar = Math.abs(z - 5) < 2 && Math.abs(y - 5) < 2 && x > 1 && x < 22;
    return +(isBar || (z > 8 && y > 8 && x > 21));
  });
  return { data, shape: [11, 11, 24], spacing: [2, 2, 2] };
}

/** Rolling ground of 20 × 20 m. `lift` raises a patch of it. */
function hills(lift) {
  const positions = Array.from({ length: 41 * 41 }, (_, at) => {
    const [x, y] = [(at % 41) / 2, Math.floor(at / 41) / 2];
    const isPatch = Math.hypot(x - 5, y - 5) < 2;
    return [x, y, Math.sin(x / 2) + Math.cos((y * y) / 40) + (isPatch ? lift : 0)];
  });
  return { positions: Float64Array.from(positions.flat()), attributes: {} };
}

onBothEngines((start) => {
  test("a volume's objects are shown as surfaces and skeletons, and saved as meshes", async (context) => {
    const { viewer, page, path, show } = await start(context);
    await show("parts.nii", barAndCube());
    await viewer.view("3D");
    assert.ok(await page.isHidden("#slices"));
    await viewer.assertSameAsCommand(path);
    const { label, indices } = await decodeMesh(
      new File([await viewer.download("#save-stl")], "a.stl"),
    );
    assert.equal(label, undefined);
    assert.match(
      await viewer.text("#summary"),
      new RegExp(`^${(indices.length / 3).toLocaleString("en")} triangles`),
    );
    await page.click("tbody tr:nth-child(2)");
    await viewer.settle();
    await page.keyboard.press("Escape");
    await page.press("canvas", "Enter");
    await viewer.settle();
    assert.match(await viewer.text("#caption"), /^Component 2 has 8 voxels/);
    await page.click("#delete");
    await viewer.settle();
    assert.ok((await viewer.download("#save-stl")).length < 84 + (50 * indices.length) / 3);
    await page.click("#undo");

    await viewer.view("Skeleton");
    const { branches } = await viewer.assertSameAsCommand(path);
    assert.match(await viewer.text("#summary"), new RegExp(`^${branches} branch`));
    await page.click("#fit");
    await eventually(async () => assert.ok((await viewer.pixelsOf(labelColor(1))).length > 50));

    const bar = drawn(".........", ".1111111.", ".1111111.", ".1111111.", ".........");
    await show("bar.tif", bar);
    await viewer.view("Skeleton");
    const { data } = await readGrid((await viewer.assertSameAsCommand(path)).result);
    assert.ok(data[22]);
    await viewer.assertPicture(bar.shape, (at) =>
      data[at] ? labelColor(1) : bar.data[at] ? halved(labelColor(1)) : [0, 0, 0],
    );
  });

  test("a survey gives some of its points, footprints and terrain, and shows its classes", async (context) => {
    const { viewer, page, path, run, show } = await start(context);
    const {
      positions,
      attributes: { intensity },
    } = yard();
    const classification = Uint8Array.from(intensity, (value) => (value > 100 ? 6 : 2));
    await show("yard.las", { positions, attributes: { classification } });
    await viewer.change("Take out", "ground");
    await viewer.set("Radius", 0.4);
    await page.setViewportSize({ width: 1280, height: 640 });
    assert.ok(
      await page.$eval("#rows", (rows) => rows.scrollWidth <= rows.clientWidth),
      "z is in view",
    );
    const saved = async () =>
      (await decodeCloud(await viewer.download("#save-result"))).positions.length / 3;
    assert.equal(await saved(), 49 * 49 + 216 + 125 + 8);
    await viewer.set("Points to download", "clustered");
    assert.equal(await saved(), 216 + 125 + 8);
    await page.click("tbody tr:nth-child(2)");
    await viewer.set("Points to download", "selected");
    assert.equal(await saved(), 125);

    run("cluster yard.las --radius 0.4 --above-ground 0.5 --outlines own.geojson --backend cpu");
    run("ground yard.las --terrain own.tif --backend cpu");
    assert.deepEqual(await viewer.download("#save-outlines"), readFileSync(path("own.geojson")));
    const terrain = await decodeGrid(await viewer.download("#save-terrain"));
    assert.deepEqual(terrain.shape, (await readGrid(path("own.tif"))).shape);
    assert.ok(
      terrain.data.every((height) => !(Math.abs(height - 100) > 1e-3)) &&
        terrain.data.includes(100),
    );

    await page.keyboard.press("Escape");
    await viewer.view("Attribute");
    assert.deepEqual(await page.locator("#classes span").allTextContents(), [
      "2 ground",
      "6 building",
    ]);
    await page.click("#fit");
    await eventually(async () => assert.ok((await viewer.pixelsOf([230, 80, 70])).length > 50));
  });

  test("two clicked points tell their distance, also where z is in feet", async (context) => {
    const { viewer, page, path, show } = await start(context);
    const positions = Float64Array.of(0, 0, 0, 3, 0, 4 / 0.3048);
    const crs = 'COMPD_CS["Both",PROJCS["Map",UNIT["metre",1]],VERT_CS["Up",UNIT["foot",0.3048]]]';
    await show("feet.las", { positions, attributes: {}, meta: { crs } });
    assert.match(await viewer.text("#notes"), /z is in ft, but x and y are in m/);
    await viewer.set("Radius", 1);
    for (const label of [1, 2]) {
      const color = label === 1 ? labelColor(1) : halved(labelColor(2));
      const position = await eventually(
        async () => (await viewer.pixelsOf(color)).at(10) ?? assert.fail(),
      );
      await page.click("canvas", { position });
      await viewer.settle();
    }
    assert.match(await viewer.text("#caption"), /It lies 5 m from point 0, or 3 on the map$/);
    await viewer.assertSameAsCommand(path);
  });

  test("a scan is aligned with a second one or a mesh, and coloured by their distance", async (context) => {
    const { viewer, page, path, show } = await start(context);
    const compareWith = async (name) => {
      await page.setInputFiles("#second-picker", path(name));
      await viewer.settle();
    };
    const moved = hills(0.3);
    moved.positions = moved.positions.map((value, at) => value + [0.1, -0.05, 0.2][at % 3]);
    await writeCloud(path("later.ply"), moved);
    await show("earlier.ply", hills(0));
    await compareWith("later.ply");
    await viewer.set("Cylinder radius", 0.9);
    assert.match(
      await viewer.text("#command"),
      /vicinal align earlier.ply later.ply .*vicinal change earlier-aligned.ply later.ply --radius 0.9/,
    );
    const distances = async () =>
      (await decodeCloud(await viewer.download("#save-comparison"))).attributes.distance;
    const [patch, elsewhere] = [10 * 41 + 10, 30 * 41 + 30];
    const change = await distances();
    assert.ok(
      change[patch] > 0.2 && Math.abs(change[elsewhere]) < 0.03,
      `${change[patch]}, ${change[elsewhere]}`,
    );
    const { outputs } = await viewer.runCommand(path("."));
    const written = (await decodeCloud(readFileSync(path(outputs.at(-1))))).attributes.distance;
    assert.ok(Math.abs(written[patch] - change[patch]) < 1e-3);

    const load = async (text) => {
      writeFileSync(path("saved.json"), text);
      await page.setInputFiles("#pipeline-picker", path("saved.json"));
      return viewer.outcome();
    };
    const [saved, command] = [
      await viewer.download("#save-pipeline"),
      await viewer.text("#command"),
    ];
    await page.click("#second-remove");
    await page.click("#reset");
    await viewer.settle();
    assert.doesNotMatch(await viewer.text("#command"), /later/);
    assert.match(await load(saved), /compares with later.ply: choose that under “Compare” first$/);
    await page.click("#dismiss");
    await compareWith("later.ply");
    assert.equal(await load(saved), undefined);
    assert.equal(await viewer.text("#command"), command);

    const far = moved.positions.map((at) => at + 500);
    await writeCloud(path("far.ply"), { positions: far, attributes: {} });
    await compareWith("far.ply");
    assert.match(await viewer.text("#fault"), /“From any start” under “Align”.*--max-distance/);
    await compareWith("later.ply");

    const floor = Float32Array.of(-9, -9, -3, 40, -9, -3, -9, 80, -3);
    await writeMesh(path("floor.stl"), { positions: floor, indices: Uint32Array.of(0, 1, 2) });
    await viewer.set("Align", "");
    await compareWith("floor.stl");
    await viewer.set("Tolerance", 4);
    assert.ok(await page.getByRole("radio", { name: "Deviation" }).isChecked());
    assert.match(await viewer.text("#summary"), /FAIL: [\d,]+ of them are outside -4 to 4$/);
    assert.ok(Math.abs((await distances())[0] - 4) < 1e-4);
    assert.match(await viewer.text("#legend"), /^-44/);
  });
});
