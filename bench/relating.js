// The rows, jobs and targets of relating objects. Their peers are in relating.py.
import { columns, shifted, sum } from "./measuring.js";
import { CELLS, GRAINS, gridOf } from "./workloads.js";

const SEED_STEP = 16;

/** A numbered seed at every 16th pixel along each axis, where that lies in a ball. */
function latticeSeeds({ data, shape }) {
  const [height, width] = shape.slice(-2);
  let count = 0;
  const isSeed = (x, y, z) =>
    (x | y | z) % SEED_STEP === 0 && data[x + width * (y + height * z)] > 0;
  return gridOf(shape, (x, y, z) => isSeed(x, y, z) && ++count, Uint32Array);
}

export const RELATING_JOBS = {
  grow: {
    other: latticeSeeds,
    run: (engine, scan, { other, out }) => engine.grow(other, { within: scan, along: scan, out }),
    arrays: async (grid, fetch) => ({ cells: await fetch(grid) }),
    // A peer breaks a flood's ties in another way, but reaches the same pixels.
    facts: ({ cells }) => ({ count: cells.reduce((count, label) => count + (label > 0), 0) }),
  },
  gaps: {
    run: (engine, labels, options) => engine.gaps(labels, options),
    arrays: columns("label", "nearest", "distance"),
    facts: ({ nearest, distance }) => ({
      count: sum(nearest),
      mean: sum(distance) / distance.length,
    }),
  },
  throats: {
    run: (engine, labels, options) => engine.contacts(labels, { ...options, throats: true }),
    arrays: columns("a", "b", "diameter", "position", "length", "section"),
    facts: ({ diameter, length, section }) => ({
      count: length.length,
      mean: (sum(diameter) + sum(length) + sum(section)) / length.length,
    }),
  },
  matchObjects: {
    other: shifted,
    run: (engine, truth, { other, out }) =>
      engine.matchObjects(truth, other, { instances: true, out }),
    arrays: ({ objects }) => columns("partner", "dice", "hausdorff95")(objects),
    facts({ hausdorff95 }) {
      const matched = hausdorff95.filter(Number.isFinite);
      return { count: matched.length / 2, mean: sum(matched) / matched.length };
    },
  },
};

/** One CPU thread gets the cells cut to a quarter, and the grains to an eighth. */
export function relatingRows(scale, isGpu) {
  return Object.entries({ cells: CELLS, grains: GRAINS }).flatMap(
    ([title, [full, count, radius]]) => {
      const share = scale / (isGpu ? 1 : 2 ** full.length);
      const shape = full.map((side) => Math.floor(side * share ** (1 / full.length)));
      return Object.keys(RELATING_JOBS).map((job) => ({
        name: `relating ${job} ${title}`,
        group: "relating",
        job,
        input: [
          job === "grow" ? "maskedScan" : "numberedBalls",
          shape,
          Math.ceil(count * share),
          radius,
        ],
        items: shape.reduce((cells, side) => cells * side),
        peer: job === "grow" ? "scikit-image" : "SciPy",
        slowPeer: true,
      }));
    },
  );
}

/** Each is `[name, value, limit, isFloor]`. */
export function relatingTargets(group, isGpu) {
  return group("relating").map(({ name, peer, milliseconds }) => [
    `${name.split(" ").slice(-2).join(" of ")} over ${peer?.name ?? "its peer"}`,
    peer?.milliseconds / milliseconds,
    isGpu ? 300 : 10,
    true,
  ]);
}
