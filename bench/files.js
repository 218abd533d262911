// Reads binary PLY and LAS beside plyfile and laspy: `node bench/files.js [points]`.
// Each reading is a process of its own, with the file in the page cache. PYTHON names the Python.
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readCloud, writeCloud } from "vicinal/node";
import { hash } from "./workloads.js";

const RUNS = 5;
const SELF = fileURLToPath(import.meta.url);
const PEERS = fileURLToPath(new URL("files.py", import.meta.url));

function filled(Type, length, valueOf) {
  const values = new Type(length);
  for (let i = 0; i < length; i++) values[i] = valueOf(hash(i + 1));
  return values;
}

const colours = (Type, count) =>
  Object.fromEntries(["red", "green", "blue"].map((name) => [name, filled(Type, count, (h) => h)]));

const unitCube = (count) => filled(Float32Array, 3 * count, (h) => (h >>> 8) / 2 ** 24);

const FILES = {
  "xyz.ply": (count) => ({ positions: unitCube(count) }),
  "coloured.ply": (count) => ({
    positions: unitCube(count),
    attributes: { ...colours(Uint8Array, count), intensity: filled(Float32Array, count, (h) => h) },
  }),
  "format-3.las": (count) => ({
    positions: filled(Float64Array, 3 * count, (h) => 500000 + (h % 1e6) / 1000),
    attributes: { ...colours(Uint16Array, count), gps_time: filled(Float64Array, count, (h) => h) },
    meta: { pointFormat: 3, scale: [0.001, 0.001, 0.001], offset: [500000, 500000, 500000] },
  }),
};

/** Prints what files.py prints for a peer. */
async function readOnce(path) {
  const start = performance.now();
  const { positions, attributes } = await readCloud(path);
  const seconds = (performance.now() - start) / 1000;
  const peak = process.resourceUsage().maxRSS * 1024;
  const decoded = [positions, ...Object.values(attributes)].reduce(
    (sum, a) => sum + a.byteLength,
    0,
  );
  let sum = 0;
  for (let i = 0; i < positions.length; i++) sum += positions[i];
  console.log(JSON.stringify({ seconds, peak, decoded, sum }));
}

function spawnOnce(command, args) {
  const { status, stdout } = spawnSync(command, args, { encoding: "utf8" });
  return status === 0 ? JSON.parse(stdout || "{}") : undefined;
}

/** The readers take turns, so that a busy moment falls on all of them. */
function medians(readers) {
  const rounds = Array.from({ length: RUNS + 1 }, () => readers.map((args) => spawnOnce(...args)));
  return readers.map((_, i) => {
    const results = rounds.slice(1).map((round) => round[i]);
    return results.includes(undefined)
      ? undefined
      : results.sort((a, b) => a.seconds - b.seconds)[RUNS >> 1];
  });
}

function measure(path, count) {
  const python = process.env.PYTHON ?? "python3";
  if (!spawnOnce(process.execPath, [SELF, "write", path, count]))
    throw new Error(`cannot write ${path}`);
  const [ours, all, xyz] = medians([
    [process.execPath, [SELF, "read", path]],
    [python, [PEERS, path, "all"]],
    [python, [PEERS, path, "xyz"]],
  ]);
  if (all && Math.abs(ours.sum / all.sum - 1) > 1e-9)
    throw new Error(`the readers differ on ${path}`);
  const megabytes = (bytes) => bytes && Math.round(bytes / 1e6);
  const rounded = (value) => (value ? Number(value.toFixed(3)) : "no peer");
  return {
    "ours s": rounded(ours.seconds),
    "peer s": rounded(all?.seconds),
    ratio: rounded(ours.seconds / all?.seconds),
    "peer, xyz only s": rounded(xyz?.seconds),
    "file MB": megabytes(statSync(path).size),
    "decoded MB": megabytes(ours.decoded),
    "our peak MB": megabytes(ours.peak),
    "peer's peak MB": megabytes(all?.peak),
  };
}

const [mode, path, size] = process.argv.slice(2);
if (mode === "read") await readOnce(path);
else if (mode === "write") {
  const name = Object.keys(FILES).find((ending) => path.endsWith(ending));
  await writeCloud(path, FILES[name](Number(size)));
} else {
  const count = Number(mode ?? 1e7);
  const folder = mkdtempSync(join(tmpdir(), "vicinal-bench-"));
  console.log(`${count} points, median of ${RUNS}, ${cpus()[0].model}, Node ${process.version}`);
  try {
    const rows = Object.keys(FILES).map((name) => [name, measure(join(folder, name), count)]);
    console.table(Object.fromEntries(rows));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
