// npm run bench -- --help
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { openCpu } from "vicinal";
import { checkFacts } from "./checks.js";
import { showRow, showTarget } from "./format.js";
import { buildInput } from "./inputs.js";
import { measure } from "./measure.js";
import { Peers } from "./peers.js";
import { cpuRows, gpuRows } from "./rows.js";
import { judge } from "./targets.js";
import { batchRows, runBatches } from "./batches.js";
import { runWholeJobs, wholeRows } from "./whole.js";

const cores = availableParallelism();

function positive(text) {
  if (!(Number(text) > 0)) throw new InvalidArgumentError("Give a number above 0.");
  return Number(text);
}

const flags = new Command("npm run bench --")
  .description(
    "Times vicinal beside its peers. PYTHON names the interpreter that has them, and VICINAL_CORPUS adds real files.",
  )
  .addOption(new Option("--engine <name>").choices(["cpu", "gpu", "all"]).default("all"))
  .option(
    "--only <pattern>",
    "rows whose name matches this regular expression",
    (text) => new RegExp(text),
  )
  .option(
    "--threads <list>",
    "thread counts for the CPU rows",
    (text) => text.split(",").map(positive),
    [...new Set([1, cores])],
  )
  .option("--runs <count>", "a whole job's time is the median of this many (default: 3)", positive)
  .option("--no-peers", "leave out the Python libraries")
  .option("--json <file>", "write the results, for bench/report.js")
  .option("--profile", "show the time of each GPU pass")
  .option("--scale <share>", "multiply the cells and points by this, for a dry run", positive, 1)
  .parse()
  .opts();

const folder = mkdtempSync(join(tmpdir(), "vicinal-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

// Half the cores stay idle, since two may share one core's units.
const peers = new Peers(Math.max(Math.floor(cores / 2) - 1, 0));
const host = { cpu: cpus()[0]?.model, cores, node: process.version };
const results = { version: 1, date: new Date().toISOString(), scale: flags.scale, host, rows: [] };

function record(row, outcome) {
  const result = { ...row, peer: undefined, ...outcome };
  results.rows.push(result);
  results.targets = flags.scale === 1 ? judge(results.rows) : [];
  console.log(showRow(result));
  if (result.error) process.exitCode = 1;
  if (flags.json) writeFileSync(flags.json, JSON.stringify(results, null, 1));
}

async function recordWithPeer(row, outcome, answer) {
  const peer = { name: row.peer, ...(await answer) };
  try {
    if (peer.facts) {
      checkFacts(outcome.facts, peer.facts, peer.name);
      outcome.checkedBy.push(peer.name);
    }
    record(row, { ...outcome, peer });
  } catch ({ message }) {
    record(row, { error: message, peer });
  }
}

/** Runs the rows of one input. `finished` waits for its peers that still run aside. */
async function runInput({ rows, path, building }, engines) {
  const aside = [];
  for (const row of rows) {
    try {
      const input = await building;
      const outcome = await measure(row, input, { ...engines, profile: flags.profile });
      if (!row.peer) record(row, outcome);
      else if (peers.runsAside(row))
        aside.push(recordWithPeer(row, outcome, peers.time(row, input, path)));
      else await recordWithPeer(row, outcome, peers.time(row, input, path));
    } catch ({ message }) {
      record(row, { error: message });
    }
  }
  return { finished: Promise.all(aside).then(() => rmSync(path, { force: true })) };
}

/** Inputs are built a batch at a time, and never while a row is timed. */
async function runRows(rows, engines) {
  const keyOf = ({ input }) => JSON.stringify(input);
  const keys = [...new Set(rows.map(keyOf))];
  const pending = [];
  for (let serial = 0; keys.length > 0;) {
    const batch = keys.splice(0, Math.ceil(cores / 2)).map((key) => {
      const own = rows.filter((row) => keyOf(row) === key);
      const path = join(folder, `input-${serial++}`);
      const building = buildInput(own[0].input, own.some(({ peer }) => peer) && path);
      return { rows: own, path, building };
    });
    await Promise.allSettled(batch.map(({ building }) => building));
    for (const input of batch) pending.push((await runInput(input, engines)).finished);
  }
  await Promise.all(pending);
}

function chosen(rows) {
  return rows
    .filter(({ name }) => flags.only?.test(name) ?? true)
    .map((row) => (flags.scale === 1 ? row : { ...row, facts: undefined, reference: undefined }))
    .map((row) => (flags.peers ? row : { ...row, peer: undefined }));
}

async function runGpu() {
  const rows = chosen(gpuRows(flags.scale));
  if (rows.length === 0) return;
  const { openGpu } = await import("vicinal/gpu");
  const engine = await openGpu();
  const sharing = await openGpu({ device: engine.device, shared: true });
  const { openWithLimits } = await import("./limits.js");
  const small = await openWithLimits(engine.device, {
    maxComputeWorkgroupStorageSize: Math.min(
      engine.device.limits.maxComputeWorkgroupStorageSize,
      2 ** 15,
    ),
  });
  host.gpu = engine.info.name;
  const isH100 = /h100/i.test(host.gpu);
  console.log(`${host.gpu}${isH100 ? "; * is a reference figure for this card" : ""}`);
  const fitting = isH100 ? rows : rows.map((row) => ({ ...row, reference: undefined }));
  await runRows(fitting, { engine, sharing, small, witness: await openCpu({ shared: true }) });
  for (const each of [sharing, small, engine]) each.dispose();
}

async function runCpu(threads) {
  const witness = await openCpu({ threads: threads === cores ? cores + 1 : cores, shared: true });
  await runRows(chosen(cpuRows(flags.scale, threads)), {
    engine: await openCpu({ threads }),
    sharing: await openCpu({ threads, shared: true }),
    witness,
  });
}

async function runJobs() {
  const backends = { cpu: ["cpu"], gpu: ["gpu"], all: ["auto", "cpu", "gpu"] }[flags.engine];
  const settings = { folder, scale: flags.scale, runs: flags.runs, withPeers: flags.peers, record };
  await runBatches(chosen(batchRows(backends)), settings);
  const rows = chosen(wholeRows(backends));
  if (rows.length === 0) return;
  const { finished } = await runWholeJobs(rows, settings);
  if (peers.spareCores === 0) await finished;
  return { finished };
}

console.log(`${host.cpu}, ${cores} cores. Median ms, the first call, and scratch a cell or point.`);
const jobs = await runJobs();
if (flags.engine !== "cpu") {
  await runGpu().catch(({ code, message }) => {
    console.log(`No GPU rows: ${message}`);
    if (code !== "no-gpu" || flags.engine === "gpu") process.exitCode = 1;
  });
}
if (flags.engine !== "gpu") for (const threads of flags.threads) await runCpu(threads);
await jobs?.finished;
peers.close();

console.log(flags.only ? "\nTargets, over the chosen rows only:" : "\nTargets:");
for (const target of results.targets ?? []) {
  const [verdict, value, limit] = showTarget(target);
  console.log(`${verdict.padEnd(7)}${target.name.padEnd(58)}${value.padStart(11)}  ${limit}`);
}
const failed = results.rows.filter(({ error }) => error).length;
console.log(`${results.rows.length} rows, ${failed} failed, in ${process.uptime().toFixed(0)} s`);
