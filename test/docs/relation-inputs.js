// The generated files that the recipes of docs/relating.md read, and from which their pictures are made.
import { mkdirSync, writeFileSync } from "node:fs";
import { writeGrid } from "vicinal/node";
import { balls, gridOf, hash } from "../../bench/workloads.js";
import { partsOf } from "./pages.js";

const SHAPE = [200, 260];
const unit = (seed) => hash(seed) / 2 ** 32;
const noiseAt = (x, y) => hash(x + 1000 * y) % 12;

/** How deep a place lies in the nearest of some discs `[x, y, radius]`, from 1 at a centre to 0 outside. */
const depthIn = (discs, x, y) =>
  Math.max(0, ...discs.map(([u, v, radius]) => 1 - Math.hypot(x - u, y - v) / radius));

/** The channels of a site: nuclei, cell bodies that touch, and spots. */
function site(seed) {
  const centres = Array.from({ length: 20 }, (_, at) => [
    18 + 52 * (at % 5) + 22 * unit(seed + at),
    14 + 50 * Math.floor(at / 5) + 22 * unit(seed + 50 + at),
  ]);
  const [nuclei, bodies] = [9, 28].map((radius) => centres.map((centre) => [...centre, radius]));
  const spots = Array.from({ length: 60 }, (_, at) => [
    260 * unit(seed + 100 + at),
    200 * unit(seed + 200 + at),
    3,
  ]);
  const channel = (discs, shade) =>
    gridOf(SHAPE, (x, y) => shade(depthIn(discs, x, y)) + noiseAt(x, y));
  return {
    D: channel(nuclei, (depth) => (depth > 0 ? 200 : 0)),
    F: channel(bodies, (depth) => (depth > 0 ? 60 + 150 * depth : 0)),
    S: channel(spots, (depth) => 240 * depth),
  };
}

/** Six nuclei that drift. Every other one divides, and its daughters move apart. */
function frameOf(frame) {
  const discs = [0, 1, 2, 3, 4, 5].flatMap((at) => {
    const [x, y] = [
      25 + 80 * (at % 3) + 4 * frame,
      50 + 95 * Math.floor(at / 3) + 12 * Math.sin(frame / 3 + at),
    ];
    const since = at % 2 === 0 ? frame - 3 - at : -1;
    return since < 0 ? [[x, y, 10]] : [-1, 1].map((side) => [x, y + side * (11 + 3 * since), 8]);
  });
  return gridOf(SHAPE, (x, y) => 180 * (depthIn(discs, x, y) > 0) + noiseAt(x, y));
}

/** Lesions in three slices. What was found is a little off, misses some and has others. */
function lesions(seed, isFound) {
  const discs = Array.from({ length: 12 }, (_, at) => [
    35 + 62 * (at % 4) + 12 * unit(seed + at) + 3 * isFound,
    35 + 62 * Math.floor(at / 4) + 12 * unit(seed + 20 + at),
    7 + 16 * unit(seed + 40 + at),
  ]).filter((_, at) => at % 5 !== (isFound ? 1 : 3));
  return gridOf([3, ...SHAPE], (x, y) => depthIn(discs, x, y) > 0);
}

/** A slab of bright grains. */
function rock() {
  const grains = balls([8, ...SHAPE], 95, 14);
  return {
    ...grains,
    data: grains.data.map((isGrain, at) => 150 * isGrain + noiseAt(at, 0)),
    spacing: [2, 2, 2],
  };
}

export async function writeRelationInputs(path) {
  for (const folder of ["plate", "film", "truth", "found"]) mkdirSync(path(folder));
  for (const [at, well] of ["A01", "A02"].entries()) {
    for (const [name, grid] of Object.entries(site(1000 * at)))
      await writeGrid(path(`plate/${well}_${name}.tif`), grid);
    for (const folder of ["truth", "found"])
      await writeGrid(
        path(`${folder}/case${at + 1}.nii.gz`),
        lesions(100 * at, folder === "found"),
      );
  }
  for (let frame = 0; frame < 12; frame++)
    await writeGrid(path(`film/t${frame}.tif`), frameOf(frame));
  await writeGrid(path("rock.nrrd"), rock());
  writeFileSync(
    path("cells.json"),
    partsOf("docs/relating.md", "code").find(({ lang }) => lang === "json").text,
  );
}
