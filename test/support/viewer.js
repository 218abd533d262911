// Drives the browser page as a user does, and serves it with and without isolation.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join } from "node:path";
import { after, before, describe } from "node:test";
import { decode } from "fast-png";
import { toImageData } from "vicinal";
import { decodeGrid } from "vicinal/io";
import { writeCloud, writeGrid } from "vicinal/node";
import { launchBrowser } from "./browser.js";
import { MAIN, workspace } from "./command.js";

/** Starts `vicinal view` for the length of a test, and gives its facts. */
export async function serveWithCommand(context, args = [], cwd) {
  const command = [MAIN, "view", "--no-open", "--json", ...args];
  const server = spawn(process.execPath, command, { cwd, stdio: ["ignore", "pipe", "inherit"] });
  context.after(() => server.kill());
  const [line] = await Promise.race([once(server.stdout, "data"), once(server, "exit")]);
  return JSON.parse(line);
}

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/** The page's static files in a sub-folder of a plain host, which sends no special headers. */
export async function serveStatically(context) {
  const server = createServer(async ({ url }, response) => {
    const file = new URL(`../../dist/viewer/${basename(url)}`, import.meta.url);
    const body = url.startsWith("/tools/") && (await readFile(file).catch(() => undefined));
    response.writeHead(body ? 200 : 404, { "Content-Type": TYPES[extname(url)] ?? "text/plain" });
    response.end(body || "");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close());
  return { url: `http://127.0.0.1:${server.address().port}/tools/index.html` };
}

/** Runs in the page: the colour in the middle of each cell of the picture that is drawn. */
function readCells([rows, columns]) {
  const canvas = document.querySelector("canvas");
  const { data, width, height } = canvas
    .getContext("2d")
    .getImageData(0, 0, canvas.width, canvas.height);
  const isDrawn = (x, y) => data[4 * (y * width + x) + 3] > 0;
  const xs = [...Array(width).keys()].filter((x) => isDrawn(x, height >> 1));
  const ys = [...Array(height).keys()].filter((y) => isDrawn(width >> 1, y));
  const middle = (drawn, i, count) => drawn[Math.floor(((i + 0.5) * drawn.length) / count)];
  const cells = Array.from({ length: rows * columns }, (_, cell) => {
    const x = middle(xs, cell % columns, columns);
    const y = middle(ys, Math.floor(cell / columns), rows);
    return { x, y, color: [...data.subarray(4 * (y * width + x), 4 * (y * width + x) + 3)] };
  });
  return { cells, width: xs.length, height: ys.length };
}

/** The colour of each cell, as `--preview` draws it. */
export function colorsOf(grid) {
  const { data } = toImageData(grid);
  return Array.from(grid.data, (_, cell) => [...data.subarray(4 * cell, 4 * cell + 3)]);
}

export const labelColor = (label) => colorsOf({ data: Uint32Array.of(label), shape: [1, 1] })[0];
export const halved = (color) => color.map((part) => part >> 1);

export class Viewer {
  static async open(context, browser, url, options) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const viewport = { width: 1200, height: 640 };
    const page = await browser.newPage({
      viewport,
      permissions,
      reducedMotion: "reduce",
      ...options,
    });
    const faults = [];
    page.setDefaultTimeout(90_000);
    page.on("pageerror", (error) => faults.push(error.message));
    page.context().on("request", (request) => {
      if (new URL(request.url()).origin !== new URL(url).origin) faults.push(request.url());
    });
    context.after(async () => {
      await page.close();
      assert.deepEqual(faults, []);
    });
    await page.goto(url);
    return new Viewer(page);
  }

  constructor(page) {
    this.page = page;
  }

  /** Waits for the work in hand, and gives the error on show, if any. */
  async outcome() {
    await this.page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
    return (await this.page.isVisible("#error")) ? this.text("#error p") : undefined;
  }

  async settle() {
    assert.equal(await this.outcome(), undefined);
  }

  text(selector) {
    return this.page.textContent(selector);
  }

  async count() {
    await this.settle();
    return Number((await this.text("#count")).replaceAll(",", ""));
  }

  async drop(...paths) {
    const files = paths.map((path) => [basename(path), readFileSync(path, "base64")]);
    await this.page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, base64] of files) {
        dataTransfer.items.add(
          new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name),
        );
      }
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, files);
  }

  /** Only the browser's own events can carry a folder. */
  async dropFolders(...files) {
    const devtools = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await devtools.send("Input.dispatchDragEvent", { type, x: 300, y: 300, data });
    }
  }

  /** A menu's label holds its options' text too. */
  control(label) {
    const menu = this.page.getByRole("combobox", { name: label, exact: true });
    return this.page.getByLabel(label, { exact: true }).or(menu).filter({ visible: true });
  }

  /** Types, ticks or chooses, and does not wait for the result. */
  async change(label, value) {
    await this.page.$$eval("details", (folds) => folds.forEach((fold) => (fold.open = true)));
    const control = this.control(label);
    if (typeof value === "boolean") await control.setChecked(value);
    else if (await control.evaluate(({ options }) => !!options))
      await control.selectOption(String(value));
    else await control.fill(String(value));
  }

  async set(label, value) {
    await this.change(label, value);
    await this.settle();
  }

  async view(name) {
    await this.page.getByRole("radio", { name, exact: true }).check();
    await this.settle();
  }

  /** Moves the pointer to a cell of a picture of that shape, and clicks if asked. */
  async pointAt(shape, [row, column], action = "hover") {
    const { x, y } = (await this.picture(shape)).cells[row * shape[1] + column];
    await this.page[action]("canvas", { position: { x, y } });
    await this.settle();
  }

  picture(shape) {
    return this.page.evaluate(readCells, shape);
  }

  async assertPicture(shape, colorAt, tolerance = 0) {
    (await this.picture(shape)).cells.forEach(({ color }, cell) => {
      const isRight = colorAt(cell).every((part, i) => Math.abs(part - color[i]) <= tolerance);
      assert.ok(isRight, `cell ${cell} is ${color}, not ${colorAt(cell)}`);
    });
  }

  /** The pixels of the canvas that have this colour on the screen, whatever drew them. */
  async pixelsOf(color) {
    const clip = await this.page.locator("canvas").boundingBox();
    const { data, channels, width } = decode(await this.page.screenshot({ clip }));
    const places = [];
    for (let at = 0, pixel = 0; at < data.length; at += channels, pixel++) {
      if (color.every((part, i) => part === data[at + i])) {
        places.push({ x: pixel % width, y: Math.floor(pixel / width) });
      }
    }
    return places;
  }

  rows() {
    return this.page.$$eval("tbody tr", (rows) =>
      rows.map(({ cells }) =>
        [...cells].map((cell) => Number(cell.textContent.replaceAll(",", ""))),
      ),
    );
  }

  async download(button) {
    const downloading = this.page.waitForEvent("download");
    await this.page.click(button);
    return readFileSync(await (await downloading).path());
  }

  /** Copies the commands, and runs them in a shell in that folder. Gives their facts as one. */
  async runCommand(cwd) {
    await this.settle();
    await this.page.click("#copy");
    await this.page.getByText("Copied").waitFor();
    const lines = await this.page.evaluate(() => navigator.clipboard.readText());
    const script = `set -e; vicinal() { "$NODE" "$MAIN" "$@" --json --backend cpu; }; ${lines}`;
    const env = { ...process.env, NODE: process.execPath, MAIN };
    const { stdout, stderr, status } = spawnSync("sh", ["-c", script], {
      cwd,
      env,
      encoding: "utf8",
    });
    assert.equal(status, 0, stderr);
    const facts = stdout.trim().split("\n").map(JSON.parse);
    return Object.assign({}, ...facts, { outputs: facts.flatMap(({ outputs }) => outputs) });
  }

  /**
   * The commands' facts, once the page's count and downloads have been found to equal theirs.
   * `result` is the path of the grid or cloud that is on show.
   */
  async assertSameAsCommand(path) {
    return this.assertSameAs(await this.runCommand(path(".")), path);
  }

  /** The same for the saved pipeline, which `vicinal run` runs on a copy of the input in an empty folder. */
  async assertSameAsPipeline(path) {
    await this.settle();
    const [folder, input] = [mkdtempSync(path("run-")), await this.text("#name")];
    const inFolder = (name) => join(folder, name);
    writeFileSync(inFolder(input), readFileSync(path(input)));
    writeFileSync(inFolder("saved.json"), await this.download("#save-pipeline"));
    const command = [MAIN, "run", "saved.json", input, "--json", "--backend", "cpu"];
    const { stdout, stderr, status } = spawnSync(process.execPath, command, {
      cwd: folder,
      encoding: "utf8",
    });
    assert.equal(status, 0, stderr);
    return this.assertSameAs(JSON.parse(stdout), inFolder);
  }

  async assertSameAs(facts, path) {
    const count = await this.count();
    assert.equal(count, facts.count);
    for (const button of await this.page.locator("#downloads button").all()) {
      const name = (await button.getAttribute("title")).replace("Download ", "");
      const id = await button.getAttribute("id");
      if (!["save-table", "save-result"].includes(id) && !facts.outputs.includes(name)) continue;
      const [own, written] = [await this.download(`#${id}`), readFileSync(path(name))];
      if (id === "save-table" || id === "save-outlines") assertSameTable(own, written);
      // The command names the labels that it has read, and the page its file.
      else if (id === "save-branches")
        assertSameTable(...[own, written].map((csv) => String(csv).replace(/^[^,]*/gm, "")));
      // Browsers and Node deflate differently.
      else if (/\.(gz|nrrd)$/.test(name))
        assert.deepEqual(await decodeGrid(own), await decodeGrid(written));
      else assert.ok(own.equals(written), name);
      if (id === "save-result") facts.result = path(name);
    }
    return facts;
  }
}

/** Engines may differ in the last digits of a covariance. */
export function assertSameTable(...files) {
  const [own, written] = files.map((csv) => String(csv).split(/[,:}\n]/));
  assert.equal(own.length, written.length);
  own.forEach((cell, at) => {
    const gap = Math.abs(cell - written[at]);
    assert.ok(
      cell === written[at] || gap <= 1e-4 * Math.max(1, Math.abs(cell)),
      `${cell} is not ${written[at]}`,
    );
  });
}

/** Defines the same tests for the page on the GPU and on the CPU. `start(context)` opens a page. */
export function onBothEngines(define) {
  const wanted = process.env.VICINAL_ENGINES ?? "gpu,cpu";
  for (const engine of ["GPU", "CPU"].filter((name) => wanted.includes(name.toLowerCase()))) {
    describe(`on the ${engine}`, () => {
      let browser;
      before(async () => (browser = await launchBrowser({ webgpu: true })));
      after(() => browser.close());
      define(async (context, options) => {
        const space = workspace(context);
        // With one thread a run on many files takes one worker, and so compiles its shaders once.
        const flags = engine === "CPU" ? ["--backend", "cpu"] : ["--threads", "1"];
        const { url } = await serveWithCommand(context, flags);
        const viewer = await Viewer.open(context, browser, url, options);
        /** Writes a grid or a cloud under that name, and opens it with the default settings. */
        const show = async (name, contents) => {
          if (contents) await (contents.shape ? writeGrid : writeCloud)(space.path(name), contents);
          await viewer.page.setInputFiles("#picker", space.path(name));
          await viewer.settle();
          await viewer.page.$eval("#reset", (button) => button.click());
          await viewer.settle();
          assert.match(await viewer.text("#engine"), new RegExp(`^${engine}`));
        };
        return { ...space, viewer, page: viewer.page, show, engine };
      });
    });
  }
}

/** Repeats a check until it passes, for what the page draws a moment after an event. */
export async function eventually(check) {
  for (const end = Date.now() + 20_000; ; await new Promise((resolve) => setTimeout(resolve, 50))) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}
