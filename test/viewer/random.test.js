// Random changes, made while work is under way, end in the result of the last settings.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { writeCloud, writeGrid } from "vicinal/node";
import { launchBrowser } from "../support/browser.js";
import { workspace } from "../support/command.js";
import { serveWithCommand, Viewer } from "../support/viewer.js";
import { discs, yard } from "./scenes.js";

const TEXTS = {
  threshold: ["60", "90,5", "", "x"],
  minSize: ["1", "3", "40", "1", "x"],
  smooth: ["", "0.4"],
  subtractBackground: ["", "4.5"],
  median: ["", "0.5"],
  keepLargest: ["", "2"],
  prominence: ["", "2"],
  radius: ["0.3", "0.8", "2"],
  minPoints: ["1", "5"],
};

/** Runs in the page: works a control that is on show, as the numbers choose. */
async function act({ steps, texts, files }) {
  for (const [which, how, pause] of steps) {
    const pick = (list, number) => list[number % list.length];
    const controls = [
      ...document.querySelectorAll(
        "#backend, .work :is(input, select), th button, tbody tr, #reset, #members button, #run-all, #correcting button",
      ),
    ];
    const control = pick(
      controls.filter(
        (element) =>
          !element.closest("[hidden]") &&
          element.closest("[data-for]")?.checkVisibility() !== false,
      ),
      which,
    );
    if (which % 9 === 0) {
      const dataTransfer = new DataTransfer();
      for (const [name, bytes] of pick(files, how))
        dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
      await new Promise((resolve) => setTimeout(resolve));
      document.querySelector("#question:not([hidden]) #as-separate")?.click();
    } else if (which % 9 === 1) {
      const menu = document.querySelector("#backend");
      Object.assign(menu, { value: pick(["cpu", "gpu"], how) }).dispatchEvent(new Event("change"));
    } else if (!control.matches("input, select") || /radio|checkbox/.test(control.type))
      control.click();
    else {
      const { options, min, max, name } = control;
      if (options) control.value = pick(options, how)?.value;
      else if (control.type === "range") control.value = +min + ((max - min) * (how % 10)) / 10;
      else control.value = pick(texts[name] ?? [control.value], how);
      for (const type of ["input", "change"])
        control.dispatchEvent(new Event(type, { bubbles: true }));
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

test("random changes of settings, file and engine end in the right result", async (context) => {
  const { path } = workspace(context);
  await writeGrid(path("discs.nrrd"), discs());
  await writeCloud(path("yard.las"), yard());
  await writeGrid(path("turned.nrrd"), { ...discs(), data: discs().data.reverse() });
  const files = [["discs.nrrd"], ["yard.las"], ["discs.nrrd", "turned.nrrd"]].map((names) =>
    names.map((name) => [name, [...readFileSync(path(name))]]),
  );
  const browser = await launchBrowser({ webgpu: true });
  const viewer = await Viewer.open(
    context,
    browser,
    (await serveWithCommand(context, ["--backend", "cpu"])).url,
  );
  context.after(() => browser.close());
  viewer.page.on("dialog", (question) => question.accept());
  await viewer.drop(path("discs.nrrd"));
  await viewer.settle();

  const step = fc.tuple(
    fc.noBias(fc.nat(9999)),
    fc.noBias(fc.nat(9999)),
    fc.constantFrom(0, 5, 30, 120),
  );
  const seed = Number(process.env.VICINAL_SEED ?? 1);
  const numRuns = Number(process.env.VICINAL_RUNS ?? 6);
  for (const steps of fc.sample(fc.array(step, { minLength: 25, maxLength: 25 }), {
    seed,
    numRuns,
  })) {
    await viewer.page.evaluate(act, { steps, texts: TEXTS, files });
    await viewer.settle();
    while (await viewer.text("#fault")) {
      assert.equal(await viewer.text("#count"), "–");
      await viewer.page.$$eval("details", (folds) => folds.forEach((fold) => (fold.open = true)));
      await viewer.page.fill("[aria-invalid=true]:visible", "2");
      await viewer.settle();
    }
    // A command repeats no correction, so undoing them all must lead back to its result.
    while (await viewer.page.isVisible("#undo")) await viewer.page.click("#undo");
    if (await viewer.page.isVisible("#subset")) await viewer.set("Points to download", "all");
    const { count } = await viewer.assertSameAsCommand(path);
    assert.equal(Number(await viewer.page.getAttribute("table", "aria-rowcount")), count + 1);
    const engine = await viewer.page.inputValue("#backend");
    assert.ok((await viewer.text("#engine")).startsWith(engine.toUpperCase()));
  }
});
