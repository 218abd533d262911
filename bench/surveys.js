// Times the jobs on surveys and sweeps beside PDAL, Open3D, SciPy and kdbush: node bench/surveys.js --help
// The peers run on one thread. PYTHON needs Open3D, and the program `pdal` beside it:
//   micromamba create -n clouds -c conda-forge pdal open3d scipy
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { availableParallelism, cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { buildOctree, openCpu, select, transform, where } from "vicinal";
import { clusterColumns } from "vicinal/io";
import { readCloud, writeCloud } from "vicinal/node";
import { sweep, town } from "./scenes.js";
import { hash, uniformCloud } from "./workloads.js";

const flags = new Command("node bench/surveys.js")
  .description("VICINAL_CORPUS adds the alignment of two real sweeps.")
  .option("--engines <list>", "gpu, and thread counts", `gpu,1,${availableParallelism()}`)
  .option("--only <pattern>", "jobs whose name matches this regular expression", "")
  .option("--points <n>", "of the survey", Number, 1e7)
  .option("--no-peers", "leave out the other programs")
  .option("--profile", "show the time of each GPU pass")
  .parse()
  .opts();

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "vicinal-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

const shown = (value) => Number(value.toPrecision(3));
const countOf = (values) => values.reduce((count, value) => count + Number(value > 0), 0);

/** The first call, and the median of at least three more that together take half a second. */
async function time(call) {
  const times = [];
  let [result, end] = [undefined, Infinity];
  while (times.length < 4 || performance.now() < end) {
    const start = performance.now();
    result = await call(result);
    if (times.push(performance.now() - start) === 1) end = performance.now() + 500;
  }
  const [first, ...rest] = times;
  return { first, milliseconds: rest.sort((a, b) => a - b)[rest.length >> 1], result };
}

/** How many times as fast as a job's first peer the engines are to be. */
const TARGETS = { idw: { "cpu×1": 4, "gpu, handles": 100 }, global: { "cpu×1": 2 } };
const ownTimes = new Map();

function judge(job, peerMilliseconds) {
  for (const [who, target] of Object.entries(TARGETS[job] ?? {})) {
    const ratio = peerMilliseconds / ownTimes.get(`${job} ${who}`);
    if (ratio)
      console.log(
        `${ratio >= target ? "met" : "MISSED"}: ${job} on ${who} is ${shown(ratio)} × the peer; the target is ${target} ×`,
      );
  }
}

function report(job, who, milliseconds, notes) {
  ownTimes.set(`${job} ${who}`, milliseconds);
  console.log(
    `${job.padEnd(16)}${who.padEnd(28)}${`${shown(milliseconds)} ms`.padStart(12)}  ${notes}`,
  );
}

async function saved(name, positions) {
  const meta = { scale: [0.01, 0.01, 0.01] };
  await writeCloud(join(folder, name), { positions, meta });
  return join(folder, name);
}

async function runPeers(job, files) {
  if (!flags.peers) return;
  const paths = [];
  for (const [name, positions] of Object.entries(files)) paths.push(await saved(name, positions));
  const env = { ...process.env, OMP_NUM_THREADS: "1" };
  const rows = execFileSync(
    process.env.PYTHON ?? "python3",
    [pathOf("surveys.py"), job, ...paths],
    { env },
  );
  for (const row of JSON.parse(rows)) report(job, ...row);
  judge(job, JSON.parse(rows)[0][1]);
}

/**
 * Times `call(engine, inputs, out)` on each engine: on a GPU with handles, unless `onHost`, and then
 * from host to host. All must have the same `facts`.
 */
async function runEngines(job, clouds, call, factsOf, onHost = false) {
  let known;
  for (const [name, engine] of engines) {
    for (const hasHandles of name === "gpu" && !onHost ? [true, false] : [false]) {
      const inputs = hasHandles
        ? await Promise.all(clouds.map((cloud) => engine.uploadPoints(cloud)))
        : clouds;
      const { first, milliseconds, result } = await time((out) =>
        call(engine, inputs, hasHandles ? out : undefined),
      );
      const facts = await factsOf(result, (part) => (hasHandles ? engine.download(part) : part));
      assert.equal(facts, (known ??= facts));
      const who =
        name === "gpu" ? `gpu, ${hasHandles ? "handles" : "host to host"}` : `cpu×${name}`;
      report(job, who, milliseconds, `first ${shown(first)} ms; ${facts}`);
      if (flags.profile && name === "gpu") {
        const totals = {};
        for (const pass of (await engine.profile(() => call(engine, inputs))).passes)
          totals[pass.name] = (totals[pass.name] ?? 0) + pass.milliseconds;
        const longest = Object.entries(totals)
          .sort(([, a], [, b]) => b - a)
          .slice(0, 8);
        console.log(`    ${longest.map(([pass, total]) => `${pass} ${shown(total)}`).join(", ")}`);
      }
      for (const part of [...inputs, result, ...Object.values(result)]) part?.dispose?.();
    }
  }
}

const inCrop = where("-40 <= x <= 40 and -40 <= y <= 40 and z <= 1");

async function findObstacles(engine, [points]) {
  const { positions } = await engine.downsample(select(points, inCrop(points)), { voxelSize: 0.1 });
  const { inliers } = await engine.fitPlane(positions, { distance: 0.15 });
  const standing = select(
    positions,
    inliers.map((flag) => 1 - flag),
  );
  const clusters = await engine.cluster(standing, { radius: 0.5, minPoints: 5 });
  return clusterColumns(clusters, standing, { boxes: true });
}

/** The peer has the same. */
const IDW_CELL_SIZE = 0.5;

let survey;
const surveyPoints = () => (survey ??= town(flags.points));

const FAR_POSE = [
  [0, 0.6, 0.8, 20],
  [0, 0.8, -0.6, -9],
  [-1, 0, 0, 5],
  [0, 0, 0, 1],
];

async function alignSweeps(job, move, options) {
  if (!process.env.VICINAL_CORPUS) return;
  const read = async (name) => (await readCloud(join(process.env.VICINAL_CORPUS, name))).positions;
  const sweeps = [
    move(await read("clouds/lidar-sweep.ply")),
    await read("../jobs/lidar-sweep-next.ply"),
  ];
  const facts = ({ matrix, converged }) =>
    `shift ${matrix.slice(0, 3).map((row) => row[3].toFixed(3))}, converged ${converged}`;
  await runEngines(job, sweeps, (engine, clouds) => engine.align(...clouds, options), facts);
  await runPeers(job, { "source.npy": sweeps[0], "target.npy": sweeps[1] });
}

/** The small jobs come first, before the collector has large arrays to look after. */
const JOBS = {
  align: () => alignSweeps("align", (cloud) => cloud),
  global: () => alignSweeps("global", (cloud) => transform(cloud, FAR_POSE), { global: true }),
  async sweep() {
    const points = sweep(120_000);
    await runEngines(
      "sweep",
      [points],
      findObstacles,
      ({ label }) => `${label.length} obstacles`,
      true,
    );
    await runPeers("sweep", { "sweep.npy": points });
  },
  /** A million points on a map, of which each query finds about 30. */
  async single() {
    const positions = uniformCloud(7e5).subarray(0, 2e6);
    const tree = await buildOctree({ positions, dimensions: 2 });
    const [radius, side, queries] = [0.0031, 0.0055, 20_000];
    const calls = {
      "withinOf, as kdbush": (x, y) =>
        tree.withinOf([x, y], { radius, sorted: false, distances: false }).indices,
      "withinOf, sorted": (x, y) => tree.withinOf([x, y], { radius }).indices,
      inBoxOf: (x, y) => tree.inBoxOf([x, y, x + side, y + side]),
    };
    if (flags.peers) {
      const bush = new (await import("kdbush")).default(1e6, 64, Float32Array);
      for (let at = 0; at < 2e6; at += 2) bush.add(positions[at], positions[at + 1]);
      bush.finish();
      calls["kdbush within"] = (x, y) => bush.within(x, y, radius);
      calls["kdbush range"] = (x, y) => bush.range(x, y, x + side, y + side);
    }
    for (const [who, call] of Object.entries(calls)) {
      const { milliseconds, result } = await time(() => {
        let found = 0;
        for (let at = 1; at <= queries; at++)
          found += call(hash(-at) / 2 ** 32, hash(at - 2 ** 30) / 2 ** 32).length;
        return found;
      });
      report("single", who, milliseconds / queries, `${result} found`);
    }
  },
  async ground() {
    const call = (engine, [points], out) => engine.ground(points, { out });
    const facts = async ({ isGround }, fetch) => `${countOf(await fetch(isGround))} on the ground`;
    await runEngines("ground", [surveyPoints()], call, facts);
    await runPeers("ground", { "town.las": surveyPoints() });
  },
  /** Every pixel of a map, from its 10 nearest points. */
  async idw() {
    const call = (engine, [points], out) =>
      engine.rasterize(points, { cellSize: IDW_CELL_SIZE, take: "idw", out });
    const facts = async (map, fetch) => {
      const { data, shape } = await fetch(map);
      return `${shape.join(" × ")} pixels, the middle one ${data[(shape[0] >> 1) * shape[1] + (shape[1] >> 1)].toFixed(3)}`;
    };
    await runEngines("idw", [surveyPoints()], call, facts);
    await runPeers("idw", { "town.npy": surveyPoints() });
  },
  async heights() {
    const { isGround } = await engines[0][1].ground(surveyPoints());
    const call = (engine, [points], out) => engine.ground(points, { isGround, out });
    const facts = async ({ height }, fetch) => `${countOf(await fetch(height))} above the ground`;
    await runEngines("heights", [surveyPoints()], call, facts);
  },
  async planes() {
    const call = (engine, [points], out) =>
      engine.fitPlanes(points, { distance: 0.2, count: 6, out });
    await runEngines("planes", [town(flags.points / 10)], call, ({ planes }) =>
      planes.map(({ size }) => size).join(),
    );
  },
  async downsample() {
    const call = (engine, [points], out) => (
      out?.positions.dispose(),
      engine.downsample(points, { voxelSize: 1, out })
    );
    const facts = ({ positions }) => `${positions.size ?? positions.length / 3} voxels`;
    await runEngines("downsample", [surveyPoints()], call, facts);
    await runPeers("downsample", { "town.npy": surveyPoints() });
  },
  async change() {
    const scans = [{}, { seed: 1, heap: 0.5 }].map((options) => town(flags.points / 10, options));
    const call = (engine, clouds, out) =>
      engine.change(...clouds, { normalRadius: 1, radius: 0.7, maxDepth: 2, out });
    const facts = async ({ significant }, fetch) =>
      `${((100 * countOf(await fetch(significant))) / significant.length).toFixed(1)}% significant`;
    await runEngines("change", scans, call, facts);
  },
  /** From start to exit. */
  async file() {
    const path = await saved("town.laz", surveyPoints());
    const command = [
      pathOf("../dist/cli/main.js"),
      "cluster",
      path,
      "-o",
      join(folder, "out.laz"),
      "--json",
    ];
    command.push("--above-ground", "2", "--radius", "1", "--min-size", "30");
    for (const [name] of engines) {
      const engine = name === "gpu" ? ["--backend", name] : ["--backend", "cpu", "--threads", name];
      const start = performance.now();
      const { count } = JSON.parse(execFileSync(process.execPath, [...command, ...engine]));
      report("file", engine.join(" "), performance.now() - start, `${count} clusters`);
    }
    await runPeers("file", { "town.laz": surveyPoints() });
  },
};

const engines = [];
for (const name of new Set(flags.engines.split(","))) {
  const open =
    name === "gpu" ? (await import("vicinal/gpu")).openGpu() : openCpu({ threads: Number(name) });
  engines.push([name, await open]);
}
console.log([cpus()[0].model, ...engines.flatMap(([, { info }]) => info.name ?? [])].join("; "));
for (const [name, job] of Object.entries(JOBS)) if (new RegExp(flags.only).test(name)) await job();
for (const [, engine] of engines) engine.dispose();
