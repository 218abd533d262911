// Settings outlast files and reloads, come from pipeline files, and say what they mean.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { encode } from "fast-png";
import { readGrid, writeGrid } from "vicinal/node";
import { description, omeXml, tiffOf } from "../io/writers/tiff.js";
import { drawn } from "../support/command.js";
import { onBothEngines } from "../support/viewer.js";
import { discs } from "./scenes.js";

onBothEngines((start) => {
  test("a length that was typed in pixels stays in pixels for a file with a spacing", async (context) => {
    const { viewer, path, show } = await start(context);
    const { data, shape } = discs();
    await show("plain.tif", { data, shape });
    await viewer.set("Smoothing", 2);
    assert.equal(await viewer.control("Unit of Smoothing").inputValue(), "");
    await writeGrid(path("calibrated.nrrd"), discs());
    await viewer.drop(path("calibrated.nrrd"));
    await viewer.settle();
    assert.equal(await viewer.control("Unit of Smoothing").inputValue(), "px");
    assert.match(await viewer.text("#command"), /--smooth 2px /);
  });

  test("settings outlast a new file and a reload, and are loaded from a pipeline", async (context) => {
    const { viewer, page, path, show } = await start(context);
    await show("first.nrrd", discs());
    await viewer.change("Background radius", 9);
    await viewer.change("Unit of Background radius", "px");
    await viewer.set("Minimum size", 3);
    assert.deepEqual(
      await viewer.control("Unit of Smoothing").locator("option").allTextContents(),
      ["µm", "px"],
    );
    const flags = /--subtract-background 9px --threshold otsu --min-size 3 /;
    assert.match(await viewer.text("#command"), flags);
    const [count, saved] = [await viewer.count(), await viewer.download("#save-pipeline")];

    await writeGrid(path("second.nrrd"), discs());
    await page.reload();
    await viewer.drop(path("second.nrrd"));
    assert.equal(await viewer.count(), count);
    assert.ok(await viewer.control("Background radius").isVisible());
    await page.click("#reset");
    await viewer.settle();
    assert.doesNotMatch(await viewer.text("#command"), /min-size/);

    const load = async (text) => {
      writeFileSync(path("saved.json"), text);
      await page.setInputFiles("#pipeline-picker", path("saved.json"));
      return viewer.outcome();
    };
    assert.equal(await load(saved), undefined);
    assert.match(await viewer.text("#command"), flags);
    const pipeline = (...steps) => JSON.stringify({ version: 1, steps });
    const reordered = [
      { step: "smooth", sigma: 1 },
      { step: "smooth", sigma: 2 },
    ];
    assert.match(
      await load(pipeline(...reordered)),
      /no controls for step 1 \(smooth\) of saved.json/,
    );
    assert.match(await load(pipeline({ step: "cluster", radius: 1 })), /is for a cloud/);
    assert.match(await load("{"), /it is not JSON$/);
    assert.match(await viewer.text("#command"), flags);
    const steps = [
      { step: "threshold", value: 99, invert: true },
      { step: "label" },
      { step: "thickness" },
    ];
    assert.equal(
      await load(pipeline({ step: "read", spacing: 2, unit: "mm" }, ...steps)),
      undefined,
    );
    const { mean, min } = await viewer.assertSameAsCommand(path);
    assert.match(
      await viewer.text("#command"),
      /--spacing 2 --unit mm --threshold 99 --invert .*vicinal thickness/,
    );
    const [shownMean, shownLeast] = (await viewer.text("#summary")).match(/[\d.]+/g);
    assert.deepEqual(
      [shownMean, shownLeast].map(Number),
      [mean, min].map((value) => +value.toPrecision(4)),
    );
    assert.match(await viewer.text("#histogram title"), /^[\d,]+ pixels? of /);
  });

  test("the guess at the foreground and the downloads follow the channel", async (context) => {
    const { viewer, page, path, show } = await start(context);
    const { data: blue, shape } = discs();
    const data = Uint8Array.from({ length: 3 * blue.length }, (_, at) =>
      at % 3 === 2 ? blue[(at - 2) / 3] : 0,
    );
    writeFileSync(
      path("blue.png"),
      encode({ width: shape[1], height: shape[0], channels: 3, data }),
    );
    await show("blue.png");
    await viewer.set("Channel", 0);
    assert.equal(await viewer.count(), 0);
    const atOnce = await page.$eval("#channel", (menu) => {
      Object.assign(menu, { value: "2" }).dispatchEvent(new Event("change"));
      return [
        document.querySelector("#save-table").matches(":disabled"),
        document.querySelector(".file").textContent,
      ];
    });
    assert.deepEqual(atOnce, [true, "blue.png is being opened…"]);
    await viewer.assertSameAsCommand(path);
    assert.match(await viewer.text("#command"), /--channel 2 --threshold otsu .*blue-c2-table.csv/);
    assert.match(String(await viewer.download("#save-table")), /,channel\n.*,2\n/);

    await viewer.change("Engine", "cpu");
    const channels = ["DAPI", "A &amp; B", "Cy5"].map((name) => `<Channel Name="${name}"/>`);
    const xml = description(omeXml([['SizeC="3"', channels.join("")]]));
    const pages = [[xml], [], []].map((tags) => ({
      shape: [1, 3],
      data: Uint8Array.of(1, 0, 1),
      tags,
    }));
    writeFileSync(path("named.tif"), tiffOf(...pages));
    assert.deepEqual((await readGrid(path("named.tif"), { channel: 0 })).meta.channelNames, [
      "DAPI",
      "A & B",
      "Cy5",
    ]);
    await viewer.drop(path("named.tif"));
    await viewer.settle();
    assert.equal(await viewer.text("#channel option:checked"), "2: Cy5");
  });

  test("the menus of columns stay until they are answered, and names may hold commas", async (context) => {
    const { viewer, page, path, show, engine } = await start(context);
    await show("first.tif", drawn("1.1"));
    writeFileSync(
      path("points.csv"),
      "Quer, m;Längs, m;Auf, m;Wert\n10.5;20.5;3.5;7\n10.6;20.5;3.5;90\n",
    );
    await viewer.drop(path("points.csv"));
    await viewer.outcome();
    const answer = async (columns) => {
      for (const [axis, name] of Object.entries(columns)) await viewer.change(axis, name);
      await page.getByText("Read again").click();
      return viewer.outcome();
    };
    assert.match(await answer({ z: "Auf, m" }), /need a column for x and one for y/);
    assert.match(await answer({ x: "Quer, m", y: "Quer, m" }), /must be different columns/);
    for (const to of ["cpu", engine.toLowerCase()]) await viewer.change("Engine", to);
    await viewer.outcome();
    assert.equal(await answer({ y: "Längs, m" }), undefined);
    await viewer.set("Radius", 1);
    assert.equal((await viewer.assertSameAsCommand(path)).count, 1);
    await page.click("#unfold");
    assert.equal(await answer({ z: "Wert" }), undefined);
    assert.equal((await viewer.assertSameAsCommand(path)).count, 2);
  });

  test("the engine's menu, the focus and a message hold on a phone", async (context) => {
    const { viewer, page, show, engine } = await start(context, {
      viewport: { width: 320, height: 600 },
    });
    await show("two.tif", drawn("11.1"));
    const other = engine === "GPU" ? "cpu" : "gpu";
    await page.evaluate((value) => {
      Object.assign(document.querySelector("#backend"), { value }).dispatchEvent(
        new Event("change"),
      );
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([], "empty.tif"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, other);
    assert.match(await viewer.outcome(), /^empty.tif/);
    assert.equal(await page.inputValue("#backend"), other);
    assert.match(await viewer.text("#engine"), new RegExp(`^${other}`, "i"));
    await page.click("#dismiss");

    const heading = page.getByRole("button", { name: "Pixels", exact: true });
    await heading.press("Enter");
    await viewer.settle();
    assert.equal(await page.evaluate(() => document.activeElement.textContent), "Pixels");
    assert.ok(await page.isHidden("#caption"));
    await viewer.change("Engine", "cpu");
    await viewer.set("Shape columns", true);
    assert.ok(
      await page.$eval("#rows", (rows) => ((rows.scrollLeft = 300), rows.scrollLeft > 100)),
    );
    const left = () => document.querySelector("tbody td").getBoundingClientRect().x;
    assert.equal(await page.evaluate(left), 0);

    await page.evaluate(() => {
      const { createObjectURL } = URL;
      URL.createObjectURL = () => {
        URL.createObjectURL = createObjectURL;
        throw new Error("the disk is full");
      };
    });
    await page.click("#save-table");
    assert.equal(await viewer.outcome(), "the disk is full");
    assert.equal((await page.locator("#error").boundingBox()).y, 0);
    await viewer.download("#save-table");
    await viewer.settle();
  });
});
