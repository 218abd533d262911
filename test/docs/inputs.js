// The files that the manual's examples read, generated.
import { mkdirSync } from "node:fs";
import { writeCloud, writeGrid } from "vicinal/node";
import { cloudOf, gridOf, hash, vessel } from "../../bench/workloads.js";
import { cells, orchard } from "../../dist/viewer/samples.js";
import { writeMeshInputs } from "./mesh-inputs.js";
import { writeRelationInputs } from "./relation-inputs.js";
import { writeSurveyInputs } from "./survey-inputs.js";

/** Six single nuclei and three pairs that touch. Each has a dark spot in its middle. */
function nuclei() {
  const centres = [0, 1, 2].flatMap((row) => [20, 60, 100, 120].map((x) => [x, 20 + 40 * row]));
  const isBright = (x, y) =>
    centres.some(([u, v]) => Math.hypot(x - u, y - v) <= 11 && (x !== u || y !== v));
  return gridOf([120, 140], (x, y) => 150 * isBright(x, y) + (hash(140 * y + x) % 40));
}

/** A pipe along z with a pore in its wall. The bore is off centre, which leaves 3 mm at the least. */
function pipe() {
  const isWall = (x, y) => Math.hypot(x - 24, y - 24) <= 20 && Math.hypot(x - 28, y - 24) > 10;
  const isPore = (x, y, z) => x === 10 && y === 24 && z === 3;
  const valueAt = (x, y, z) => (isWall(x, y) && !isPore(x, y, z) ? 2000 : 0) + (hash(x + z) % 90);
  const grid = gridOf([6, 48, 48], valueAt, Int16Array);
  return { ...grid, spacing: [2, 0.5, 0.5], meta: { unit: "mm" } };
}

/** A tree of bright fibres that fork three times and get thinner, with one link that makes a loop. */
function network() {
  const fibres = [[160, 89, 160, 151, 2.5]];
  const addFrom = (x, y, angle, length, radius) => {
    const [toX, toY] = [x + length * Math.cos(angle), y + length * Math.sin(angle)];
    fibres.push([x, y, toX, toY, radius]);
    for (const turn of radius > 3 ? [-0.5, 0.5] : [])
      addFrom(toX, toY, 0.5 * angle + turn * (0.4 + radius / 10), 0.85 * length, 0.72 * radius);
  };
  addFrom(14, 120, 0, 96, 7);
  const isOn = (x, y, [fromX, fromY, toX, toY, radius]) => {
    const [u, v] = [toX - fromX, toY - fromY];
    const along = Math.min(Math.max(((x - fromX) * u + (y - fromY) * v) / (u * u + v * v), 0), 1);
    return Math.hypot(x - fromX - along * u, y - fromY - along * v) <= radius;
  };
  return gridOf(
    [240, 330],
    (x, y) => 150 * fibres.some((fibre) => isOn(x, y, fibre)) + (hash(330 * y + x) % 40),
  );
}

/** Three boxes on the ground, and one stray return. */
function survey() {
  const lattice = ([width, depth, height], [x, y, z]) =>
    Array.from({ length: width * depth * height }, (_, i) => [
      500_000 + x + 0.5 * (i % width),
      5_400_000 + y + 0.5 * (Math.floor(i / width) % depth),
      z + 0.5 * Math.floor(i / width / depth),
    ]);
  const boxes = [2, 10, 18].map((x) => lattice([4, 4, 10], [x, 3, 0.5]));
  const stray = lattice([1, 1, 1], [7, 7, 30]);
  return Float64Array.from([lattice([50, 20, 1], [0, 0, 0]), boxes, stray].flat(3));
}

/** Hills of 20 by 20, moved by `shift`, with a heap of this height near one end. */
function hills(shift, heap) {
  return cloudOf(8000, (u, v) => {
    const z = Math.sin(9 * u) * Math.cos(9 * v) + (Math.hypot(u - 0.8, v - 0.5) < 0.1 ? heap : 0);
    return [20 * u + shift, 20 * v, z + shift];
  });
}

export async function writeInputs(path) {
  await writeRelationInputs(path);
  await writeMeshInputs(path);
  await writeSurveyInputs(path);
  mkdirSync(path("tiles"));
  await writeGrid(path("cells.png"), cells());
  await writeGrid(path("network.tif"), network());
  const inMillimetres = { spacing: [0.5, 0.5, 0.5], meta: { unit: "mm" } };
  await writeGrid(path("vessel.nii.gz"), { ...vessel([40, 100, 190]), ...inMillimetres });
  await writeGrid(path("nuclei.tif"), nuclei());
  for (const name of ["pipe", "scan", "tumour"]) await writeGrid(path(`${name}.nii.gz`), pipe());
  await writeGrid(
    path("spots.tif"),
    gridOf([120, 140], (x, y) => (x % 15 || y % 20 ? 0 : 200)),
  );
  await writeGrid(
    path("nucleus-labels.tif"),
    gridOf([120, 140], (x, y) => (y < 60) * (x >> 5)),
  );
  for (const [name, shift] of Object.entries({ truth: 0, predicted: 1 })) {
    await writeGrid(
      path(`${name}.nii.gz`),
      gridOf([6, 20, 30], (x) => (x + shift) >> 3),
    );
  }
  for (const name of ["brain.ome", "vessels"]) await writeGrid(path(`${name}.zarr`), pipe());
  await writeCloud(path("tiles/1.las"), survey());
  await writeCloud(path("orchard.ply"), orchard());
  await writeCloud(path("survey.laz"), survey());
  await writeCloud(
    path("sweep.ply"),
    survey().map((at) => at % 1000),
  );
  await writeCloud(path("before.laz"), hills(0, 0));
  await writeCloud(path("after.laz"), hills(0.2, 0.5));
}
