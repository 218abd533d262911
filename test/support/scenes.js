// Generated scenes for the tests of surveys, and for the manual's pictures.
import { hash } from "../../bench/workloads.js";

/** A function that gives numbers from 0 up to 1, which follow from the seed. */
export function randomFrom(seed) {
  let count = hash(seed + 1);
  return () => hash((count = (count + 1) >>> 0)) / 2 ** 32;
}

/** Any turn, or in 2 dimensions one about z, and a shift of up to 50. */
export function randomPose(random, dimensions = 3) {
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const parts = [1, dimensions - 2, dimensions - 2, 1].map((weight) => weight * normal());
  const [w, x, y, z] = parts.map((part) => part / Math.hypot(...parts));
  const turn = [
    [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)],
    [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)],
    [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)],
  ];
  const rows = turn.map((row, axis) => [...row, axis < dimensions ? 100 * random() - 50 : 0]);
  return [...rows, [0, 0, 0, 1]];
}

export const product = (a, b) =>
  a.map((row) => b.map((_, j) => row.reduce((sum, part, k) => sum + part * b[k][j], 0)));

/** The angle in degrees between two poses, and how far apart they put the origin. */
export function errorOf(found, expected) {
  const trace = [0, 1, 2]
    .flatMap((i) => [0, 1, 2].map((j) => found[i][j] * expected[i][j]))
    .reduce((a, b) => a + b);
  const shift = Math.hypot(...[0, 1, 2].map((i) => found[i][3] - expected[i][3]));
  return { degrees: (Math.acos(Math.min((trace - 1) / 2, 1)) * 180) / Math.PI, shift };
}

/** The walls of a flat of 20 by 12 with rooms, doors and pillars, as lines of x and y. */
const WALLS = [
  [0, 0, 14, 0, 14, 2, 20, 2, 20, 12, 6, 12, 3, 9, 0, 9, 0, 0],
  [5, 0, 5, 3.5],
  [5, 4.5, 5, 6, 8, 6],
  [9, 6, 12, 6, 12, 12],
  [12, 6, 12, 4],
  [16, 12, 16, 8, 17.5, 8],
  [8, 2, 9, 2, 9, 3, 8, 3, 8, 2],
  [16, 4, 17.5, 5, 17, 5.8],
  [7.5, 9, 9.5, 9, 9.5, 9.6],
  [1.5, 2, 2.5, 2, 2.5, 4.5],
];

/** A scan of those walls, as xy pairs with noise of a centimetre. */
export function floorPlan(seed, keeps = () => true) {
  const [random, xy] = [randomFrom(seed), []];
  for (const wall of WALLS) {
    for (let at = 0; at + 2 < wall.length; at += 2) {
      const [x, y, toX, toY] = wall.slice(at);
      for (let left = 25 * Math.hypot(toX - x, toY - y); left > 0; left--) {
        const along = random();
        const point = [x + along * (toX - x), y + along * (toY - y)].map(
          (one) => one + 0.02 * random() - 0.01,
        );
        if (keeps(...point)) xy.push(...point);
      }
    }
  }
  return { positions: Float64Array.from(xy), dimensions: 2 };
}
