// Makes the pictures that only docs/recipes.md has, by its own commands on generated files.
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { faceMask, geodesicDistance, toImageData } from "vicinal";
import { readGrid, writeCloud, writeGrid, writeImage } from "vicinal/node";
import { cloudOf, gridOf, hash } from "../bench/workloads.js";
import { writeInputs } from "../test/docs/inputs.js";
import { partsOf } from "../test/docs/pages.js";
import { MAIN } from "../test/support/command.js";
import { ROOT } from "./prepare.js";

const folder = mkdtempSync(join(tmpdir(), "vicinal-pictures-"));
const path = (name) => join(folder, name);

/** Three round organs. The prediction also has holes in them, and specks around them. */
function organs(isPredicted) {
  const discs = [
    [60, 65, 42],
    [140, 60, 28],
    [110, 135, 32],
  ];
  return gridOf([180, 190], (x, y) => {
    const organ = 1 + discs.findIndex(([u, v, radius]) => Math.hypot(x - u, y - v) < radius);
    const noise = hash((x >> 2) + 100 * (y >> 2));
    if (!isPredicted || noise % 60 !== 0) return organ;
    return organ ? 0 : 1 + ((noise >>> 8) % 3);
  });
}

/** A floor of 24 by 24 around the sensor, with twelve round obstacles on it. */
function sweep() {
  const obstacles = Array.from({ length: 12 }, (_, at) => [
    6 * (at % 4) - 10 + (hash(at) % 3),
    8 * (at >> 2) - 9 + (hash(at + 20) % 3),
    0.7 + (hash(at + 40) % 10) / 10,
  ]);
  return cloudOf(60_000, (u, v) => {
    const [x, y] = [24 * u - 12, 24 * v - 12];
    return [x, y, Number(obstacles.some(([a, b, radius]) => Math.hypot(x - a, y - b) < radius))];
  });
}

/** Bright grains in a slab that is thin along y, so that its side shows the paths along z. */
function grains() {
  const centres = Array.from({ length: 110 }, (_, at) => [hash(at) % 260, hash(at + 500) % 180]);
  const isGrain = (x, z) => centres.some(([u, w]) => Math.hypot(x - u, z - w) < 9);
  return gridOf([180, 2, 260], (x, _, z) => 150 * isGrain(x, z));
}

/** Returns the number of the round nucleus at a pixel, or 0. */
function nucleusAt(x, y) {
  return 1 + [45, 130, 215].findIndex((u, at) => Math.hypot(x - u, y - 60 - 60 * (at % 2)) < 42);
}

function spots() {
  const centres = Array.from({ length: 70 }, (_, at) => [hash(at) % 260, hash(at + 100) % 180]);
  return gridOf([180, 260], (x, y) => 200 * centres.some(([u, v]) => Math.hypot(x - u, y - v) < 3));
}

/** Replaces the inputs of the tests that are too plain to make a picture. */
async function writeRicherInputs() {
  await writeGrid(path("truth.nii.gz"), organs(false));
  await writeGrid(path("predicted.nii.gz"), organs(true));
  await writeGrid(path("scan.nii.gz"), grains());
  await writeGrid(path("spots.tif"), spots());
  await writeGrid(path("nucleus-labels.tif"), gridOf([180, 260], nucleusAt));
  await writeCloud(path("sweep.ply"), sweep());
}

/** Draws label images of one size beside each other. */
async function drawLabels(name, ...files) {
  const grids = await Promise.all(files.map((file) => readGrid(path(file))));
  const [height, width] = grids[0].shape;
  const row = gridOf(
    [height, width * grids.length],
    (x, y) => grids[Math.floor(x / width)].data[y * width + (x % width)],
  );
  await writeImage(join(ROOT, "docs", name), toImageData(row));
}

/** Draws each spot in the colour of its nucleus, which is dimmed, or in grey outside all nuclei. */
async function drawSpots() {
  const [{ data: isSpot }, nuclei] = await Promise.all(
    ["spot-labels.tif", "nucleus-labels.tif"].map((name) => readGrid(path(name))),
  );
  const image = toImageData(nuclei);
  const data = image.data.map((value, at) => {
    if (at % 4 === 3) return 255;
    if (!isSpot[at >> 2]) return 0.35 * value;
    return nuclei.data[at >> 2] ? value : 130;
  });
  await writeImage(join(ROOT, "docs/spots.png"), { ...image, data });
}

/** The command's preview looks along z, which hides paths that run that way. This looks from the side. */
async function drawPaths() {
  const scan = await readGrid(path("scan.nii.gz"));
  const { data } = await geodesicDistance(scan, { invert: true, from: faceMask(scan, "z-min") });
  const [depth, height, width] = scan.shape;
  const lengthAt = (x, z) => data[z * height * width + x];
  const side = gridOf(
    [depth, width],
    (x, z) => (lengthAt(x, z) < Infinity ? lengthAt(x, z) : NaN),
    Float32Array,
  );
  await writeImage(join(ROOT, "docs/paths.png"), toImageData(side));
}

try {
  await writeInputs(path);
  await writeRicherInputs();
  const commands = partsOf("docs/recipes.md", "code").filter(({ lang }) => lang === "sh");
  const script = ['vicinal() { "$NODE" "$MAIN" "$@"; }', ...commands.map(({ text }) => text)];
  const env = { ...process.env, NODE: process.execPath, MAIN };
  execFileSync("sh", ["-ec", script.join("\n")], { cwd: folder, env, stdio: "inherit" });
  for (const name of ["nuclei.png", "walls.png", "change.png", "obstacles.png"])
    copyFileSync(path(name), join(ROOT, "docs", name));
  await drawSpots();
  await drawPaths();
  await drawLabels("cleaned.png", "predicted.nii.gz", "cleaned.nii.gz");
} finally {
  rmSync(folder, { recursive: true });
}
