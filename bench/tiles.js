// Times a folder of tiles to a terrain map, from start to exit, with the peak memory of all its processes: node bench/tiles.js --help
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { readGrid } from "vicinal/node";
import { groundAt, writeSite } from "./site.js";

const flags = new Command("node bench/tiles.js")
  .description(
    "Each tile has a million points, 8 to the square metre. It needs Linux, and 4 GB of disk for 100 tiles.",
  )
  .option("--across <n>", "tiles along each side", Number, 10)
  .option("--memory <size>", "the budget", "2GB")
  .parse()
  .opts();

const folder = mkdtempSync(join(tmpdir(), "vicinal-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

/** The resident bytes of a process and of all that it has started. */
function memoryOf(id) {
  try {
    const own = 1024 * Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))[1]);
    const children = readFileSync(`/proc/${id}/task/${id}/children`, "utf8")
      .split(" ")
      .filter(Boolean);
    return children.reduce((sum, child) => sum + memoryOf(child), own);
  } catch {
    // It has just ended.
    return 0;
  }
}

await writeSite(join(folder, "tiles"), flags.across, 1e6, 354);
const main = fileURLToPath(new URL("../dist/cli/main.js", import.meta.url));
const args = [main, "ground", "tiles", "--terrain", "terrain.tif", "--memory", flags.memory];
const [start, child] = [
  performance.now(),
  spawn(process.execPath, args, { cwd: folder, stdio: "inherit" }),
];
let peak = 0;
const watch = setInterval(() => (peak = Math.max(peak, memoryOf(child.pid))), 25);
const [status] = await once(child, "close");
clearInterval(watch);
if (status !== 0) process.exit(1);
const seconds = (performance.now() - start) / 1000;

const { data, shape } = await readGrid(join(folder, "terrain.tif"));
let [squares, count] = [0, 0];
for (let at = 0; at < data.length; at++) {
  const error =
    data[at] - groundAt((at % shape[1]) + 0.5, shape[0] - Math.floor(at / shape[1]) - 0.5);
  if (!Number.isNaN(error)) [squares, count] = [squares + error ** 2, count + 1];
}
console.log(
  `${flags.across ** 2} million points in ${seconds.toFixed(1)} s, with a peak of ${(peak / 1e9).toFixed(2)} GB; ` +
    `the map is ${Math.sqrt(squares / count).toFixed(3)} m from the true ground, as an RMS`,
);
