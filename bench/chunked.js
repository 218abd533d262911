// Measures chunked work: how it grows with the data and with the workers, and how it compares with
// memory. Needs Linux, whose /proc gives the memory and the CPU time of the worker processes.
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import * as zstd from "@bokuweb/zstd-wasm";
import { openCpu } from "vicinal";
import * as chunked from "vicinal/chunked";
import { readGrid } from "vicinal/node";
import { hash } from "./workloads.js";

const USAGE = `node bench/chunked.js [--only size|memory|workers|engines] [--folder DIR] [--json FILE] [--depth N]

  size     labels 2048 × 2048 × 1024 cells under 2GB, and a tenth of that (minutes)
  memory   label and distance on 512³ cells, uncompressed, against one thread in memory
  workers  8 workers against 1, on --depth × 1024 × 1024 cells (default 4096)
  engines  label and distance on 1024³ cells with 4 workers, on the CPU and on a GPU (only if named)`;

/** The mask of the other benchmarks with this density and grain. */
const [DENSITY, GRAIN] = [0.1, 4];
const SIDE = 128;
const CALLS = [
  ["label", {}],
  ["distanceTransform", { invert: true }],
];

/** Writes the mask a chunk at a time, so that it may be of any size. */
async function generate(path, shape, compressed) {
  const [rows, columns] = shape.slice(1).map((side) => Math.ceil(side / GRAIN));
  const chunk = new Uint8Array(SIDE ** 3);
  const words = new Uint32Array(chunk.buffer);
  const [rowWords, sliceWords] = [SIDE / 4, SIDE ** 2 / 4];
  const [depth, height, width] = shape.map((side) => Math.ceil(side / SIDE));
  for (let index = 0; index < depth * height * width; index++) {
    const place = [
      Math.floor(index / width / height),
      Math.floor(index / width) % height,
      index % width,
    ];
    const [z0, y0, x0] = place.map((at) => (at * SIDE) / GRAIN);
    for (let z = 0; z < SIDE / GRAIN; z++) {
      const slice = z * GRAIN * sliceWords;
      for (let y = 0; y < SIDE / GRAIN; y++) {
        const [row, block] = [
          slice + y * GRAIN * rowWords,
          ((z0 + z) * rows + y0 + y) * columns + x0,
        ];
        for (let x = 0; x < rowWords; x++) {
          const word = hash(block + x + 1) < DENSITY * 2 ** 32 ? 0x01010101 : 0;
          for (let copy = 0; copy < GRAIN; copy++) words[row + copy * rowWords + x] = word;
        }
      }
      for (let copy = 1; copy < GRAIN; copy++) {
        words.copyWithin(slice + copy * sliceWords, slice, slice + sliceWords);
      }
    }
    const folder = join(path, "c", ...place.slice(0, 2).map(String));
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(join(folder, String(place[2])), compressed ? zstd.compress(chunk, 1) : chunk);
  }
  const codec = { name: "zstd", configuration: { level: 1, checksum: false } };
  const metadata = {
    ...{ zarr_format: 3, node_type: "array", shape, data_type: "uint8", fill_value: 0 },
    chunk_grid: { name: "regular", configuration: { chunk_shape: [SIDE, SIDE, SIDE] } },
    chunk_key_encoding: { name: "default", configuration: { separator: "/" } },
    codecs: [{ name: "bytes" }, ...(compressed ? [codec] : [])],
  };
  fs.writeFileSync(join(path, "zarr.json"), JSON.stringify(metadata));
  return path;
}

function procFile(pid, name) {
  try {
    return fs.readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

const TICKS_A_SECOND = 100;

/** Of this process and the children that it has waited for. */
function cpuSeconds() {
  const fields = procFile("self", "stat").split(") ")[1].split(" ");
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / TICKS_A_SECOND;
}

/** In a process of its own, so that nothing else counts towards its memory. */
async function serveCall({ call, input, options }) {
  const [start, cpuBefore] = [performance.now(), cpuSeconds()];
  const { count, max } = await chunked[call](input, options);
  const [seconds, cpu] = [(performance.now() - start) / 1000, cpuSeconds() - cpuBefore];
  process.send({ count, max, seconds, cpuSeconds: cpu }, () => process.disconnect());
}

/** The peak is the greatest sum of the living processes' own peaks, so it errs on the high side. */
async function measure(call, input, options) {
  const child = fork(fileURLToPath(import.meta.url), ["--serve"]);
  const peakOf = (pid) =>
    1024 * Number(/Vm(?:HWM|RSS):\s*(\d+)/.exec(procFile(pid, "status"))?.[1] ?? 0);
  const isWorker = (pid) =>
    procFile(pid, "stat").split(") ")[1]?.split(" ")[1] === String(child.pid);
  let [peakBytes, workers] = [0, 0];
  const watch = setInterval(() => {
    const pids = fs.readdirSync("/proc").filter((name) => Number(name) && isWorker(name));
    peakBytes = Math.max(
      peakBytes,
      pids.reduce((sum, pid) => sum + peakOf(pid), peakOf(child.pid)),
    );
    workers = Math.max(workers, pids.length);
  }, 200);
  let result;
  child.on("message", (message) => (result = message)).send({ call, input, options });
  await Promise.all([once(child, "exit"), once(child, "disconnect")]);
  clearInterval(watch);
  assert.ok(result, `${call} failed`);
  return { ...result, workers, peakBytes };
}

const cellsIn = (shape) => shape.reduce((cells, side) => cells * side);

async function bySize(folder) {
  const rows = [];
  for (const shape of [
    [464, 960, 960],
    [1024, 2048, 2048],
  ]) {
    const input = await generate(join(folder, `${shape[0]}.zarr`), shape, true);
    const output = join(folder, `${shape[0]}-labels.zarr`);
    const result = await measure("label", input, { output, memory: "2GB" });
    const [nanosecondsACell, cpuNanosecondsACell] = [result.seconds, result.cpuSeconds].map(
      (seconds) => (1e9 * seconds) / cellsIn(shape),
    );
    rows.push({ shape: shape.join(" × "), ...result, nanosecondsACell, cpuNanosecondsACell });
  }
  const growth = (name) => rows[1][name] / rows[0][name];
  return {
    rows,
    timeACellRatio: growth("nanosecondsACell"),
    cpuACellRatio: growth("cpuNanosecondsACell"),
  };
}

/** Both sides have one thread and take the best of three. Memory also reads and writes its files. */
async function besideMemory(folder) {
  const input = await generate(join(folder, "plain.zarr"), [512, 512, 512], false);
  const engine = await openCpu({ threads: 1 });
  const output = join(folder, "result.zarr");
  const rows = [];
  for (const [call, options] of CALLS) {
    const row = { call, chunked: Infinity, fileToFile: Infinity, callAlone: Infinity };
    for (let turn = 0; turn < 3; turn++) {
      fs.rmSync(output, { recursive: true, force: true });
      const times = [performance.now()];
      const grid = await readGrid(input);
      times.push(performance.now());
      const result = await engine[call](grid, options);
      times.push(performance.now());
      const { data } = result.labels ?? result;
      fs.writeFileSync(join(folder, "result.raw"), data);
      times.push(performance.now());
      fs.rmSync(join(folder, "result.raw"));
      const { seconds } = await measure(call, input, {
        ...options,
        output,
        compression: "none",
        workers: 1,
      });
      if (turn === 0) {
        const { buffer } = (await readGrid(output)).data;
        assert.ok(Buffer.from(buffer).equals(Buffer.from(data.buffer)), `${call} differs`);
      }
      row.chunked = Math.min(row.chunked, seconds);
      row.fileToFile = Math.min(row.fileToFile, (times[3] - times[0]) / 1000);
      row.callAlone = Math.min(row.callAlone, (times[2] - times[1]) / 1000);
    }
    rows.push({
      ...row,
      speedFileToFile: row.fileToFile / row.chunked,
      speedOfCallAlone: row.callAlone / row.chunked,
    });
  }
  return { rows };
}

async function byWorkers(folder, { depth = 4096 }) {
  const shape = [Number(depth), 1024, 1024];
  const input = await generate(join(folder, "shared.zarr"), shape, true);
  const rows = [];
  for (const workers of [8, 1]) {
    const output = join(folder, `by-${workers}.zarr`);
    rows.push(await measure("label", input, { output, workers, memory: "8GB" }));
  }
  assert.equal(rows[0].count, rows[1].count);
  return { shape, rows, speedUp: rows[1].seconds / rows[0].seconds };
}

async function byEngines(folder) {
  const input = await generate(join(folder, "cube.zarr"), [1024, 1024, 1024], true);
  const rows = [];
  for (const [call, options] of CALLS) {
    const run = { ...options, output: join(folder, "result.zarr"), workers: 4, memory: "4GB" };
    const [cpu, gpu] = [
      await measure(call, input, run),
      await measure(call, input, { ...run, backend: "gpu" }),
    ];
    assert.deepEqual([gpu.count, gpu.max], [cpu.count, cpu.max]);
    rows.push({ call, backend: "cpu", ...cpu }, { call, backend: "gpu", ...gpu });
  }
  return { rows };
}

const MEASUREMENTS = { workers: byWorkers, engines: byEngines, memory: besideMemory, size: bySize };

async function main(flags) {
  const report = { cpu: cpus()[0]?.model, cores: availableParallelism(), node: process.version };
  console.log(report);
  await zstd.init();
  for (const name of flags.only ? [flags.only] : ["workers", "memory", "size"]) {
    const folder = fs.mkdtempSync(join(flags.folder ?? tmpdir(), "vicinal-bench-"));
    try {
      const { rows, ...summary } = (report[name] = await MEASUREMENTS[name](folder, flags));
      const rounded = (_, value) => (value % 1 ? Number(value.toPrecision(3)) : value);
      const lines = Object.keys(summary).length > 0 ? [...rows, summary] : rows;
      for (const line of lines) console.log(name, JSON.stringify(line, rounded));
    } finally {
      fs.rmSync(folder, { recursive: true });
    }
  }
  if (flags.json) fs.writeFileSync(flags.json, `${JSON.stringify(report, null, 2)}\n`);
}

const [text, flag] = [{ type: "string" }, { type: "boolean" }];
const { values: flags } = parseArgs({
  options: { only: text, folder: text, json: text, depth: text, help: flag, serve: flag },
});
if (flags.serve) process.once("message", serveCall);
else if (flags.help || (flags.only && !(flags.only in MEASUREMENTS))) console.log(USAGE);
else await main(flags);
