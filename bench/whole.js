// Whole jobs on the command line, from the start of the process to its end, beside whole.py.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { writeGrid } from "vicinal/node";
import { checkFacts } from "./checks.js";
import { buildInput } from "./inputs.js";
import { GRAINS, mask } from "./workloads.js";

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));
const run = promisify(execFile);
const RUNS = 3;
/** A job that takes this long is timed once. */
const SLOW_MILLISECONDS = 6000;
export const COMMAND = pathOf("../dist/cli/main.js");

const JOBS = {
  table: ["Deflate TIFF to a table", "deflate.tif --threshold 650 --table table.csv"],
  labels: [
    "plain TIFF to compressed labels",
    "plain.tif --threshold 650 -o labels.tif --dtype smallest --compression deflate",
  ],
  split: [
    "smooth, split and shapes",
    "plain.tif --smooth 1 --threshold otsu --split --shapes --table parts.csv",
  ],
};

export function wholeRows(backends) {
  const onScan = Object.entries(JOBS).flatMap(([job, [title, line]]) =>
    backends.map((backend) => ({
      name: `job ${title}, ${backend}`,
      group: title,
      job,
      backend,
      line,
    })),
  );
  const small = { name: "job 512² image to a table", group: "small", backend: "auto" };
  return [...onScan, { ...small, line: "small.png --table small.csv" }].map((row) => ({
    ...row,
    engine: "job",
  }));
}

export async function timeProcess(args, cwd, runs = RUNS) {
  const times = [];
  let stdout;
  while (times.length < runs && !(times[0] > SLOW_MILLISECONDS)) {
    const start = performance.now();
    ({ stdout } = await run(process.execPath, args, { cwd, maxBuffer: Infinity }));
    times.push(performance.now() - start);
  }
  const [first] = times;
  return {
    first,
    milliseconds: times.sort((a, b) => a - b)[times.length >> 1],
    calls: times.length,
    stdout,
  };
}

export async function askPython(script, job, folder) {
  const answer = run(process.env.PYTHON ?? "python3", [pathOf(script), job, folder]).then(
    ({ stdout }) => JSON.parse(stdout),
    ({ stderr, message }) => ({ missing: (stderr || message).trim().split("\n").at(-1) }),
  );
  return { name: "Python", ...(await answer) };
}

/**
 * Resolves to `{ finished }` once the rows are timed. Python's slow job goes on until then, on one core.
 */
export async function runWholeJobs(rows, { folder, scale, runs, withPeers, record }) {
  const [shape, count, radius] = GRAINS;
  const sides = shape.map((side) => Math.ceil(side * Math.cbrt(scale)));
  const scan = await buildInput(["scannedBalls", sides, Math.ceil(count * scale), radius]);
  await writeGrid(join(folder, "plain.tif"), scan);
  await writeGrid(join(folder, "deflate.tif"), scan, { compression: "deflate" });
  await writeGrid(join(folder, "small.png"), mask([512, 512], 0.3, 8));

  const timed = [];
  for (const row of rows) {
    const args = [COMMAND, "label", ...row.line.split(" "), "--json"];
    try {
      const { stdout, ...times } = await timeProcess(
        [...args, "--backend", row.backend],
        folder,
        row.job ? runs : 11,
      );
      const { count, backend } = JSON.parse(stdout);
      const idle = row.job ? undefined : (await timeProcess(["-e", "0"], folder, 11)).milliseconds;
      timed.push([row, { ...times, idle, ranOn: backend, facts: { count }, checkedBy: [] }]);
    } catch ({ message }) {
      record(row, { error: message });
    }
  }

  async function recordWithPeer(job) {
    const own = timed.filter(([row]) => row.job === job);
    const peer =
      withPeers && job && own.length > 0 ? await askPython("whole.py", job, folder) : undefined;
    for (const [row, outcome] of own) {
      const others = [
        ["Python", peer?.facts],
        ...own.map(([{ backend }, { facts }]) => [backend, facts]),
      ];
      try {
        for (const [source, facts] of others) {
          if (!facts?.count || facts === outcome.facts) continue;
          checkFacts(outcome.facts, facts, source);
          outcome.checkedBy.push(source);
        }
        record(row, { ...outcome, peer });
      } catch ({ message }) {
        record(row, { error: message, peer });
      }
    }
  }
  for (const job of [undefined, "table", "labels"]) await recordWithPeer(job);
  return { finished: recordWithPeer("split") };
}
