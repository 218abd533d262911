// Shows how a batch's time and peak memory grow from 300 to 30,000 small images. It needs the program ps.
// node bench/growth.js [otsu|nuclei]
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { linkSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { JOBS, writeImages } from "./batches.js";
import { COMMAND } from "./whole.js";

const COUNTS = [300, 3000, 10_000, 30_000];
const [, line] = JOBS[process.argv[2] ?? "otsu"];
const root = mkdtempSync(join(tmpdir(), "vicinal-bench-"));
process.on("exit", () => rmSync(root, { recursive: true }));
await writeImages(join(root, "images"), COUNTS[0], 256);
const images = readdirSync(join(root, "images"));

/** The resident megabytes of a process, and of each of its children. */
async function megabytesOf(pid) {
  const { stdout } = await promisify(execFile)("ps", ["-A", "-o", "pid=,ppid=,rss="]);
  const rows = stdout.split("\n").map((row) => row.trim().split(/\s+/).map(Number));
  const sizes = (column) => rows.filter((row) => row[column] === pid).map((row) => row[2] / 1024);
  return { own: Math.max(0, ...sizes(0)), children: sizes(1) };
}

function start(cwd) {
  const args = [COMMAND, "label", "*.tif", ...line.split(" "), "--table", "../table.csv", "-q"];
  const child = spawn(process.execPath, args, { cwd, stdio: "inherit" });
  const ended = once(child, "exit").then(([status]) => {
    if (status !== 0) throw new Error(`the batch ended with ${status}`);
  });
  return { child, ended };
}

console.log(
  "| Files | ms | ms for each further file | Processes | Peak MB: main | largest other |",
);
console.log("| --- | --- | --- | --- | --- | --- |");
let before;
for (const count of COUNTS) {
  const folder = join(root, String(count));
  mkdirSync(folder);
  for (let at = 0; at < count; at++)
    linkSync(join(root, "images", images[at % images.length]), join(folder, `${at}.tif`));
  const begun = performance.now();
  await start(folder).ended;
  const milliseconds = performance.now() - begun;

  // Watching the memory takes time, so it has a run of its own.
  const { child, ended } = start(folder);
  let [main, other, processes] = [0, 0, 0];
  while (child.exitCode === null && child.signalCode === null) {
    const { own, children } = await megabytesOf(child.pid);
    [main, other] = [Math.max(main, own), Math.max(other, ...children)];
    processes = Math.max(processes, 1 + children.length);
  }
  await ended;
  const further = before && (milliseconds - before.milliseconds) / (count - before.count);
  const cells = [count, Math.round(milliseconds), further?.toFixed(3) ?? "", processes];
  console.log(`| ${[...cells, Math.round(main), Math.round(other)].join(" | ")} |`);
  before = { count, milliseconds };
}
