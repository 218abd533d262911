// Times surfaces and the tree of a mesh beside VTK, Open3D and three-mesh-bvh, and judges their targets.
// PYTHON names an interpreter that has the first two. node bench/meshes.js --help
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { isosurface, openCpu, smooth } from "vicinal";
import { openGpu } from "vicinal/gpu";
import { scaled } from "./finding.js";
import { showTarget } from "./format.js";
import { balls, GRAINS, hash, numberedBalls } from "./workloads.js";

const flags = new Command("node bench/meshes.js")
  .option("--engine <name>", "cpu or gpu", "cpu")
  .option("--threads <count>", "for the CPU, whose targets are for one", Number, 1)
  .option("--only <pattern>", "rows whose name matches", (text) => new RegExp(text), /./)
  .option("--no-peers", "leave out the other libraries")
  .option("--profile", "show the time of each GPU pass")
  .option("--scale <share>", "multiply the voxels and queries by this, for a dry run", Number, 1)
  .parse()
  .opts();

const isGpu = flags.engine === "gpu";
const engine = await (isGpu ? openGpu() : openCpu({ threads: flags.threads }));
const folder = mkdtempSync(join(tmpdir(), "vicinal-meshes-"));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

/** Grains with this many voxels, as dense as the full volume. */
const grainsOf = (voxels) => scaled(GRAINS, (flags.scale * voxels) / (401 * 523 * 613));
const GRID_VOXELS = isGpu ? 401 * 523 * 613 : 200 * 260 * 300;
const QUERIES = Math.ceil(1e6 * flags.scale);
const PASSES = 16;
/** cuBQL's build and 1M closest points on an H100. */
const CUBQL_MILLISECONDS = 3.52;

const smoothedGrains = (voxels) => smooth(balls(...grainsOf(voxels)), { sigma: 1 });
const unit = (number) => (hash(number + 1) >>> 8) / 2 ** 24;
const free = (result) => [result, ...Object.values(result)].forEach((part) => part?.dispose?.());
const fetched = (array) => (array.dispose ? engine.download(array) : array);

function meanOf(distances) {
  const finite = distances.filter(Number.isFinite);
  return finite.reduce((sum, distance) => sum + Math.abs(distance), 0) / finite.length;
}

/** The median time after a first call. Each call allocates its result, as the peers do. `factOf` gives a number to hold against a peer's. */
async function timed(call, factOf) {
  const times = [];
  let fact;
  for (const end = performance.now() + 1000; times.length < 4 || performance.now() < end;) {
    const start = performance.now();
    const result = await call();
    times.push(performance.now() - start);
    fact ??= await factOf(result);
    free(result);
  }
  const later = times.slice(1).sort((a, b) => a - b);
  return { milliseconds: later[later.length >> 1], first: times[0], fact };
}

function askPython(request, arrays) {
  for (const [name, array] of Object.entries(arrays)) writeFileSync(join(folder, name), array);
  const script = fileURLToPath(new URL("meshes.py", import.meta.url));
  const words = [script, folder, JSON.stringify(request)];
  const { stdout, status } = spawnSync(process.env.PYTHON ?? "python3", words, {
    encoding: "utf8",
  });
  return status === 0 ? [JSON.parse(stdout.trim().split("\n").at(-1))] : [];
}

async function askThree(job, { positions, indices, points, directions }) {
  const [THREE, { MeshBVH }] = await Promise.all([import("three"), import("three-mesh-bvh")]);
  const build = () => {
    const geometry = new THREE.BufferGeometry().setIndex(
      new THREE.BufferAttribute(indices.slice(), 1),
    );
    return new MeshBVH(geometry.setAttribute("position", new THREE.BufferAttribute(positions, 3)));
  };
  const [tree, ray, hit] = [build(), new THREE.Ray(), {}];
  const distances = new Float32Array(job === "build" ? 0 : QUERIES);
  const start = performance.now();
  if (job === "build") build();
  for (let at = 0; at < distances.length; at++) {
    ray.origin.fromArray(points, 3 * at);
    ray.direction.fromArray(directions, 3 * at);
    const found =
      job === "closest"
        ? tree.closestPointToPoint(ray.origin, hit)
        : tree.raycastFirst(ray, THREE.DoubleSide);
    distances[at] = found?.distance ?? Infinity;
  }
  const milliseconds = performance.now() - start;
  return {
    name: "three-mesh-bvh",
    milliseconds,
    fact: job === "build" ? undefined : meanOf(distances),
  };
}

const times = {};

/** Prints a row, and its target: `goal` times the speed of the fastest peer. */
async function row(name, goal, prepare) {
  if (!flags.only.test(name)) return;
  const { call, factOf, peers } = await prepare();
  const { milliseconds, first, fact } = await timed(call, factOf);
  times[name] = milliseconds;
  console.log(
    `${name}: ${milliseconds.toFixed(2)} ms, first call ${first.toFixed(0)} ms, result ${fact}`,
  );
  if (flags.profile) {
    const totals = {};
    for (const pass of (await engine.profile(async () => free(await call()))).passes) {
      totals[pass.name] = Number(((totals[pass.name] ?? 0) + pass.milliseconds).toFixed(3));
    }
    console.log(`  ${JSON.stringify(totals)}`);
  }
  const others = flags.peers && peers ? await peers() : [];
  for (const other of others) {
    console.log(`  ${other.name}: ${other.milliseconds.toFixed(0)} ms`);
    if (Math.abs(other.fact / fact - 1) > 1e-3)
      throw new Error(`${other.name} gives ${other.fact}`);
  }
  const value = Math.min(...others.map((other) => other.milliseconds)) / milliseconds;
  if (others.length > 0)
    console.log(
      `  ${name}:`,
      ...showTarget({ value, limit: goal, unit: "×", isFloor: true, met: value >= goal }),
    );
}

const onEngine = (grid) => (isGpu ? engine.upload(grid) : grid);
const verticesOf = ({ positions }) => positions.size ?? positions.length / 3;

await row("isosurface", isGpu ? 100 : 1.5, async () => {
  const grid = await smoothedGrains(GRID_VOXELS);
  const input = await onEngine(grid);
  return {
    call: () => engine.isosurface(input, { level: 0.5, closed: false }),
    factOf: verticesOf,
    peers: () => askPython({ job: "isosurface", shape: grid.shape }, { grid: grid.data }),
  };
});

for (const passes of [0, PASSES]) {
  await row(`meshLabels ${passes ? "smoothed" : "raw"}`, isGpu ? 100 : 2, async () => {
    const { data, shape } = numberedBalls(...grainsOf(GRID_VOXELS));
    const grid = { data: Uint16Array.from(data), shape };
    const input = await onEngine(grid);
    return {
      call: () => engine.meshLabels(input, { smooth: passes }),
      factOf: ({ count }) => count,
      peers: () => askPython({ job: "labels", shape, passes }, { grid: grid.data }),
    };
  });
}

/** About 1.1M triangles, and queries in random order within three voxels of them. */
async function makeScene() {
  const { positions, indices } = await isosurface(await smoothedGrains(130 * 166 * 190), {
    level: 0.5,
  });
  const vertexOf = (query) => hash(query) % (positions.length / 3);
  const points = new Float32Array(3 * QUERIES).map(
    (_, at) => positions[3 * vertexOf(Math.floor(at / 3)) + (at % 3)] + 6 * unit(at) - 3,
  );
  const directions = points.map((_, at) => unit(at + 3 * QUERIES) - 0.5);
  for (let at = 0; at < directions.length; at += 3) {
    const direction = directions.subarray(at, at + 3);
    direction.set(direction.map((part) => part / Math.hypot(...direction)));
  }
  const arrays = { positions, indices, points, directions };
  const grid = await onEngine(await smoothedGrains(130 * 166 * 190));
  const mesh = await engine.isosurface(grid, { level: 0.5 });
  const [origins, toward] = isGpu
    ? [await engine.uploadPoints(points), await engine.uploadPoints(directions)]
    : [points, directions];
  return {
    arrays,
    mesh,
    rays: { origins, directions: toward },
    tree: await engine.buildMeshTree(mesh),
  };
}

const SEARCHES = {
  build: ({ mesh }) => engine.buildMeshTree(mesh),
  closest: ({ tree, rays }) => tree.closest(rays.origins),
  signed: ({ tree, rays }) => tree.closest(rays.origins, { signed: true }),
  rays: ({ tree, rays }) => tree.raycast(rays),
};

let scene;
for (const [job, search] of Object.entries(SEARCHES)) {
  await row(`mesh ${job}`, job === "rays" ? 1 : 2, async () => {
    const { arrays } = (scene ??= await makeScene());
    const peers = async () => [
      ...askPython({ job }, arrays),
      ...(job === "signed" ? [] : [await askThree(job, arrays)]),
    ];
    return {
      call: () => search(scene),
      factOf: async (result) => result.size ?? meanOf(await fetched(result.distances)),
      peers: !isGpu && peers,
    };
  });
}

for (const [job, limit] of isGpu
  ? [
      ["closest", CUBQL_MILLISECONDS],
      ["signed", 2 * CUBQL_MILLISECONDS],
    ]
  : []) {
  const value = times["mesh build"] + times[`mesh ${job}`];
  if (value)
    console.log(
      `mesh build and ${job}:`,
      ...showTarget({ value, limit, unit: "ms", met: value <= limit }),
    );
}
engine.dispose();
