// Drives the browser page as a user does, and serves it with and without isolation.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname } from "node:path";
import { decode } from "fast-png";
import { MAIN } from "./command.js";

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

  async set(label, value) {
    await this.page
      .getByLabel(label, { exact: true })
      .filter({ visible: true })
      .fill(String(value));
    await this.settle();
  }

  async view(name) {
    await this.page.getByRole("radio", { name }).check();
    await this.settle();
  }

  picture(shape) {
    return this.page.evaluate(readCells, shape);
  }

  /** How many pixels of the canvas have this colour on the screen, whatever drew them. */
  async pixelsOf(color) {
    const clip = await this.page.locator("canvas").boundingBox();
    const { data, channels } = decode(await this.page.screenshot({ clip }));
    let count = 0;
    for (let at = 0; at < data.length; at += channels) {
      if (color.every((part, i) => part === data[at + i])) count++;
    }
    return count;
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

  /** Copies the command, and runs it in a shell in that folder. Gives its facts. */
  async runCommand(cwd) {
    await this.page.click("#copy");
    await this.page.getByText("Copied").waitFor();
    const line = await this.page.evaluate(() => navigator.clipboard.readText());
    const script = `vicinal() { "$NODE" "$MAIN" "$@" --json; }; ${line}`;
    const env = { ...process.env, NODE: process.execPath, MAIN };
    const { stdout, stderr, status } = spawnSync("sh", ["-c", script], {
      cwd,
      env,
      encoding: "utf8",
    });
    assert.equal(status, 0, stderr);
    return JSON.parse(stdout);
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
