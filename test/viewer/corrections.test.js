// Objects are merged, cut and deleted by hand, and the table and the downloads follow.
import assert from "node:assert/strict";
import { test } from "node:test";
import { decodeGrid } from "vicinal/io";
import { drawn } from "../support/command.js";
import { labelColor, onBothEngines } from "../support/viewer.js";

const ROWS = ["..........", ".3333..5..", ".3333..5..", "..........", ".77....99.", ".........."];
const SHAPE = [6, 10];

async function assertLabels(viewer, ...rows) {
  await viewer.settle();
  const { data } = await decodeGrid(await viewer.download("#save-result"));
  assert.deepEqual([...data], [...drawn(...rows).data]);
  const labels = [...new Set(data.filter(Boolean).sort())];
  const sizes = labels.map((label) => [label, data.filter((one) => one === label).length]);
  assert.deepEqual(
    (await viewer.rows()).map((row) => row.slice(0, 2)),
    sizes,
  );
  assert.equal(await viewer.count(), sizes.length);
}

/** Clicks a little to the right of two pixels' middles, so that the line passes between pixels. */
async function cut(viewer, shape, ...ends) {
  const { cells, width } = await viewer.picture(shape);
  await viewer.page.click("#cut");
  for (const [row, column] of ends) {
    const { x, y } = cells[row * shape[1] + column];
    await viewer.page.click("canvas", { position: { x: x + (0.4 * width) / shape[1], y } });
  }
}

onBothEngines((start) => {
  test("cuts, merges and deletions reach the picture, table and downloads, and are undone", async (context) => {
    const { viewer, page, path, show } = await start(context);
    await show("classes.tif", drawn(...ROWS));
    await viewer.pointAt(SHAPE, [1, 1], "click");
    await cut(viewer, SHAPE, [0, 2], [1, 2]);
    assert.match(await viewer.outcome(), /does not part the object/);
    await page.click("#dismiss");
    assert.ok(await page.isHidden("#undo"));

    await cut(viewer, SHAPE, [0, 2], [3, 2]);
    const blank = "..........";
    await assertLabels(viewer, blank, ".1155..2..", ".1155..2..", blank, ".33....44.", blank);
    await viewer.pointAt(SHAPE, [4, 7], "click");
    await page.click("#merge");
    await viewer.pointAt(SHAPE, [1, 7], "click");
    await viewer.pointAt(SHAPE, [4, 1], "click");
    await page.keyboard.press("Delete");
    await assertLabels(viewer, blank, ".1155..4..", ".1155..4..", blank, ".......44.", blank);
    assert.deepEqual((await viewer.picture(SHAPE)).cells[17].color, labelColor(4));
    const table = String(await viewer.download("#save-table"))
      .trim()
      .split("\n");
    assert.deepEqual(
      table.map((line) => line.split(",").slice(1, 4).join()),
      ["label,value,size", "1,3,4", "4,9,4", "5,3,4"],
    );
    assert.ok(await page.isVisible("#not-repeated"));
    assert.doesNotMatch(String(await viewer.download("#save-pipeline")), /correct/);

    await viewer.view("Voronoi");
    assert.equal(await viewer.count(), 3);
    await viewer.view("Labels");
    await page.click("#undo");
    await page.keyboard.press("Control+z");
    await assertLabels(viewer, blank, ".1155..2..", ".1155..2..", blank, ".33....44.", blank);

    page.once("dialog", (question) => question.dismiss());
    await viewer.set("Minimum size", 3);
    assert.equal(await viewer.control("Minimum size").inputValue(), "");
    assert.equal(await viewer.count(), 5);
    let asked;
    page.once("dialog", (question) => ((asked = question.message()), question.accept()));
    await viewer.set("Minimum size", 3);
    assert.equal(asked, "This discards 1 correction that you made by hand.");
    assert.equal((await viewer.assertSameAsCommand(path)).count, 1);
    assert.ok(await page.isHidden("#not-repeated"));
  });

  test("a cut goes through all slices, and a label in two pieces is shown where it lies", async (context) => {
    const { viewer, page, show } = await start(context);
    const slices = ["2...", "2...", "....", "....", ".11.", ".11.", "....", "1111", "...2", "...2"];
    await show("pieces.nii", { data: drawn(...slices).data, shape: [5, 2, 4] });
    await viewer.set("Foreground", "labels");
    await page.click("tbody tr:nth-child(2)");
    await viewer.settle();
    assert.equal(await page.inputValue("#slice-z"), "0");
    await page.click("tbody tr");
    await viewer.settle();
    await viewer.set("Slice along z", 2);
    await cut(viewer, [2, 4], [0, 1], [1, 1]);
    await viewer.settle();
    assert.deepEqual(
      (await viewer.rows()).map((row) => row.slice(0, 2)),
      [
        [1, 4],
        [2, 4],
        [3, 4],
      ],
    );
    const { data } = await decodeGrid(await viewer.download("#save-corrected"));
    assert.deepEqual(
      [...data],
      [...drawn(...slices.with(4, ".13.").with(5, ".13.").with(7, "1133")).data],
    );
  });
});
