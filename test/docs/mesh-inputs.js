// The files that the examples of docs/meshes.md read, generated.
import { transform } from "vicinal";
import { writeCloud, writeGrid, writeMesh } from "vicinal/node";
import { gridOf, hash } from "../../bench/workloads.js";
import { scanOf, unitAt } from "../support/meshes.js";

const SHAPE = [56, 64, 110];
const IN_MILLIMETRES = { spacing: [1, 1, 1], meta: { unit: "mm" } };

/** How far a voxel lies inside a long bone with two knuckles at each end. */
function depthInBone(x, y, z) {
  const shaft =
    8 + ((x - 55) / 22) ** 2 - Math.hypot(y - 32, z - 28, Math.max(Math.abs(x - 55) - 34, 0));
  const knuckles = [
    [19, 23, 28],
    [19, 41, 30],
    [91, 30, 20],
    [90, 34, 37],
  ].map(([u, v, w]) => 13 - Math.hypot(x - u, y - v, z - w));
  return Math.log([shaft, ...knuckles].reduce((sum, depth) => sum + Math.exp(depth), 0));
}

function organAt(x, y, z) {
  const blobs = [
    [34, 30, 34, 28, 22, 17],
    [86, 38, 36, 16, 12, 13],
    [38, 20, 12, 8, 7, 10],
    [76, 20, 13, 8, 7, 10],
  ];
  if (Math.hypot(x - 62 - 4 * Math.sin(z / 9), y - 18) < 5) return 5;
  return (
    1 +
    blobs.findIndex(([u, v, w, a, b, c]) => Math.hypot((x - u) / a, (y - v) / b, (z - w) / c) < 1)
  );
}

/** A stepped block of 80 by 40 by 30 mm, which is a profile in x and z drawn along y. */
function block() {
  const profile = [
    [0, 0],
    [80, 0],
    [80, 12],
    [46, 12],
    [24, 30],
    [0, 30],
  ];
  const positions = [0, 40].flatMap((y) => profile.flatMap(([x, z]) => [x, y, z]));
  const sides = profile.flatMap((_, at) => [
    at,
    at + 6,
    ((at + 1) % 6) + 6,
    at,
    ((at + 1) % 6) + 6,
    (at + 1) % 6,
  ]);
  const ends = [1, 2, 3, 4].flatMap((at) => [0, at, at + 1, 6, at + 7, at + 6]);
  return {
    positions: Float32Array.from(positions),
    indices: Uint32Array.from([...sides, ...ends]),
  };
}

/** A bump on the upper face and a dent in the front, with a scanner's noise. */
function flawAt([x, y, z], point) {
  const bell = (u, v, w) => 0.4 * Math.exp(-((Math.hypot(x - u, y - v, z - w) / 4) ** 2));
  return bell(12, 18, 30) - bell(58, 0, 6) + 0.06 * (unitAt(point + 1e6) - 0.5);
}

export async function writeMeshInputs(path) {
  const noise = (x, y, z) => hash(x + 200 * y + 20_000 * z) % 60;
  const ct = gridOf(
    SHAPE,
    (x, y, z) => 1000 / (1 + Math.exp(-1.5 * depthInBone(x, y, z))) + noise(x, y, z),
    Int16Array,
  );
  await writeGrid(path("ct.nii.gz"), { ...ct, ...IN_MILLIMETRES });
  await writeGrid(path("organs.nii.gz"), { ...gridOf(SHAPE, organAt), ...IN_MILLIMETRES });
  await writeMesh(path("part.stl"), block());
  const [cosine, sine] = [Math.cos(0.06), Math.sin(0.06)];
  const pose = [
    [cosine, -sine, 0, 2],
    [sine, cosine, 0, -1],
    [0, 0, 1, 1.5],
    [0, 0, 0, 1],
  ];
  await writeCloud(path("part-scan.ply"), transform(scanOf(block(), 20_000, flawAt), pose));
}
