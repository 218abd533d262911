// Sets of files, time series and Zarr stores.
import assert from "node:assert/strict";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { encode } from "fast-png";
import { unzipSync } from "fflate";
import { decodeGrid } from "vicinal/io";
import { readGrid, writeGrid } from "vicinal/node";
import { drawn } from "../support/command.js";
import { assertSameTable, onBothEngines } from "../support/viewer.js";

const listed = (page) => page.locator("#members button").allTextContents();

/** Image `number` has `1 + number % 4` objects of two pixels, and one of a single pixel. */
const imageNumber = (number) => drawn("11.".repeat(1 + (number % 4)).padEnd(12, ".") + "1");

onBothEngines((start) => {
  test("200 images run to one table with the same settings, and the run can be cancelled", async (context) => {
    const { viewer, page, path, run, engine } = await start(context);
    // The software adapter takes too long for so many.
    const count = engine === "CPU" ? 200 : 6;
    const names = Array.from({ length: count }, (_, at) => `plate/well${at}.tif`);
    mkdirSync(path("plate/masks"), { recursive: true });
    for (const [at, name] of names.entries()) await writeGrid(path(name), imageNumber(at));
    await writeGrid(path("plate/masks/well0.tif"), drawn("1"));
    writeFileSync(path("plate/zz-broken.tif"), "II*\0");
    await page.setInputFiles("#folder-picker", path("plate"));
    assert.equal(await viewer.text("#question-count"), String(count + 1));
    await page.click("#as-separate");
    await viewer.settle();
    await viewer.set("Minimum size", 2);
    await page.click("#members li:nth-child(3) button");
    assert.equal((await viewer.assertSameAsCommand(path)).count, 3);

    const afterCancel = await page.$eval("#run-all", (button) => {
      button.click();
      const during = [button.textContent, document.querySelector("progress").hidden];
      button.click();
      return [...during, button.textContent];
    });
    assert.deepEqual(afterCancel, ["Cancel", false, "Run on all"]);
    await page.click("#run-all");
    await viewer.view("Labels");
    await page.waitForSelector("#save-all");
    assert.deepEqual(await listed(page), [
      ...names.map((name, at) => `${name.slice(6)}${1 + (at % 4)}`),
      "zz-broken.tiffailed",
    ]);
    assert.match(
      await viewer.text("#all-fault"),
      /^1 file failed, and the table lacks it: zz-broken/,
    );

    const files = unzipSync(await viewer.download("#save-all"));
    assert.equal(Object.keys(files).length, count + 2);
    const table = await viewer.download("#save-all-table");
    assert.deepEqual(Buffer.from(files["plate-table.csv"]), table);
    writeFileSync(path("saved.json"), files["plate-pipeline.json"]);
    run(`run saved.json ${names.join(" ")} --backend cpu`);
    assertSameTable(table, readFileSync(path("plate-table.csv")));
    assert.deepEqual(
      (await decodeGrid(files["well3-labels.tif"])).data,
      (await readGrid(path("well3-labels.tif"))).data,
    );

    // A correction stays with its file, and only that file is run again.
    await page.click("tbody tr");
    await page.click("#delete");
    await page.click("#members button");
    await viewer.settle();
    assert.deepEqual((await listed(page)).slice(1, 4), ["well1.tif2", "well2.tif", "well3.tif4"]);
    await page.click("#run-all");
    const corrected = String(await viewer.download("#save-all-table"));
    assert.deepEqual(corrected.match(/well2.tif,\d+/g), ["well2.tif,2", "well2.tif,3"]);
    page.once("dialog", (question) => question.accept());
    await viewer.set("Minimum size", 1);
    assert.equal((await listed(page))[1], "well1.tif");
    assert.equal(await page.locator("#all-downloads button").count(), 0);
  });

  test("pictures in grey and in colour run together", async (context) => {
    const { viewer, page, path } = await start(context);
    mkdirSync(path("mixed"));
    for (const channels of [1, 3]) {
      const data = Uint8Array.from([9, 0, 9].flatMap((value) => Array(channels).fill(value)));
      writeFileSync(path(`mixed/${channels}.png`), encode({ width: 3, height: 1, channels, data }));
    }
    await page.setInputFiles("#folder-picker", path("mixed"));
    await page.click("#as-separate");
    await viewer.settle();
    await page.click("#run-all");
    await page.waitForSelector("#save-all");
    assert.deepEqual(await listed(page), ["1.png2", "3.png2"]);
  });

  test("a folder's slices leave out its subfolders, and each dropped folder is an input", async (context) => {
    const { viewer, page, path } = await start(context);
    mkdirSync(path("a/masks"), { recursive: true });
    for (const name of ["a/0.png", "a/1.png", "a/masks/0.png"])
      await writeGrid(path(name), drawn("1.1"));
    await page.setInputFiles("#folder-picker", path("a"));
    await page.click("#as-depth");
    await viewer.assertSameAsCommand(path);
    assert.equal(await viewer.text("#facts"), "2 × 1 × 3");
    cpSync(path("a"), path("b"), { recursive: true });
    await viewer.dropFolders(path("a"), path("b"));
    await page.getByText("2 files").waitFor();
    assert.deepEqual(await listed(page), ["a", "b"]);
  });

  test("a time series shows its tracks, and gives the command's table", async (context) => {
    const { viewer, page, path, run } = await start(context);
    mkdirSync(path("film"));
    const frames = ["111.........", ".111........", "..111....1..", "...1.1.....1"];
    for (const [at, row] of frames.entries())
      await writeGrid(path(`film/${at}.tif`), drawn("............", row, "............"));
    await page.setInputFiles("#folder-picker", path("film"));
    await page.click("#as-time");
    assert.equal(await viewer.count(), 1);
    assert.deepEqual(await viewer.pixelsOf([255, 255, 255]), []);
    await viewer.set("Largest jump", 2.5);
    await page.click("#run-all");
    const table = await viewer.download("#save-all-table");
    assert.deepEqual(
      await listed(page),
      [1, 1, 2, 3].map((count, at) => `Time point ${at}${count}`),
    );
    const flags = "--axes tyx --frame all --track --max-distance 2.5 --backend cpu";
    run(`label film ${flags} --table tracks.csv --tracks tracks.txt`);
    assertSameTable(table, readFileSync(path("tracks.csv")));
    const files = unzipSync(await viewer.download("#save-all"));
    assert.deepEqual(Buffer.from(files["film-tracks.txt"]), readFileSync(path("tracks.txt")));

    await page.click("#members li:last-child button");
    assert.equal(await viewer.count(), 3);
    assert.equal(await page.getAttribute("#save-table", "title"), "Download film-t3-table.csv");
    assert.ok((await viewer.pixelsOf([255, 255, 255])).length > 100, "the tracks are drawn");
  });

  test("OME-Zarr opens from a folder, with named channels and a choice of level", async (context) => {
    const { viewer, page, path } = await start(context);
    const axes = [
      { name: "c", type: "channel" },
      ...[..."yx"].map((name) => ({ name, type: "space", unit: "micrometer" })),
    ];
    const levels = [
      ["1.1.1.1.", "11..11.."],
      ["1.1.", "1..."],
    ];
    const datasets = levels.map((_, at) => ({
      path: String(at),
      coordinateTransformations: [{ type: "scale", scale: [1, 1, 1 + at] }],
    }));
    const omero = { channels: [{ label: "DAPI" }, { label: "<b>GFP" }] };
    const save = (name, contents) => writeFileSync(path(`cells.zarr/${name}`), contents);
    for (const [at, rows] of levels.entries()) {
      mkdirSync(path(`cells.zarr/${at}`), { recursive: true });
      const shape = [2, 1, rows[0].length];
      const array = {
        zarr_format: 2,
        shape,
        chunks: shape,
        dtype: "|u1",
        order: "C",
        fill_value: 0,
      };
      save(`${at}/.zarray`, JSON.stringify({ ...array, compressor: null, filters: null }));
      save(`${at}/0.0.0`, Uint8Array.from(drawn(...rows).data));
    }
    save(".zgroup", '{"zarr_format": 2}');
    save(".zattrs", JSON.stringify({ multiscales: [{ version: "0.4", axes, datasets }], omero }));
    await viewer.dropFolders(path("cells.zarr"));
    await page.getByText("1 × 8 · pixels of 1 × 1 µm").waitFor();
    assert.equal((await viewer.assertSameAsCommand(path)).count, 4);
    assert.deepEqual(await page.locator("#channel option").allTextContents(), [
      "0: DAPI",
      "1: <b>GFP",
    ]);
    await viewer.set("Channel", 1);
    await viewer.set("Level", 1);
    assert.equal(await viewer.text("#facts"), "1 × 4 · pixels of 1 × 2 µm");
    assert.equal((await viewer.assertSameAsCommand(path)).count, 1);

    // These differ only in how they are stored, which no engine sees.
    await viewer.set("Engine", "cpu");
    const fixtures = new URL("../chunked/fixtures/", import.meta.url);
    for (const name of readdirSync(fixtures).filter((one) => one.endsWith(".ome.zarr"))) {
      cpSync(new URL(name, fixtures), path(name), { recursive: true });
      await page.setInputFiles("#folder-picker", path(name));
      await viewer.assertSameAsCommand(path);
      assert.equal(await viewer.text("#name"), name);
    }
  });
});
