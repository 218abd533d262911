// The rows, jobs and targets of measuring and comparing, in the forms of rows.js, jobs.js and targets.js.
import { hasFile } from "./corpus.js";
import { CELLS, GRAINS } from "./workloads.js";

const ATLAS = "volumes/bigbrain-atlas.nii.gz";

export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** The grid moved by two cells along x and one along y. */
export function shifted(grid) {
  const data = new grid.data.constructor(grid.data.length);
  data.set(grid.data.subarray(0, -grid.shape.at(-1) - 2), grid.shape.at(-1) + 2);
  return { ...grid, data };
}

/** The distinct distances of each input, which the first call finds, so that they are not timed. */
const knownRadii = new WeakMap();

/** The transforms that give the same answer without `thickness`: one for each distance that occurs. */
async function thicknessByRadius(engine, grid) {
  const distances = await engine.distanceTransform(grid);
  if (!knownRadii.has(grid)) {
    const { data } = distances.dispose ? await engine.download(distances) : distances;
    knownRadii.set(grid, Float32Array.from(new Set(data)).sort().subarray(1));
  }
  let out;
  for (const radius of knownRadii.get(grid)) {
    out = await engine.dilate(distances, { range: [radius, Infinity], radius: radius - 1e-3, out });
  }
  for (const handle of [distances, out]) handle.dispose?.();
  return { radii: knownRadii.get(grid) };
}

export const columns =
  (...names) =>
  (result) =>
    Object.fromEntries(names.map((name) => [name, result[name]]));

/** A job with `other` gets the grid that this makes of its input, as the option of that name. */
export const MEASURING_JOBS = {
  measure: {
    run: (engine, labels, options) => engine.measure(labels, options),
    arrays: columns("label", "size", "boxMin", "boxMax", "centroid"),
  },
  shapes: {
    run: (engine, labels, options) => engine.measure(labels, { ...options, shapes: true }),
    arrays: ({ shapes }) => ({
      ...shapes,
      axes: new Float64Array(0),
      directions: new Float64Array(0),
    }),
    facts: ({ surface }) => ({ mean: sum(surface) / surface.length }),
  },
  contacts: {
    run: (engine, labels, options) => engine.contacts(labels, options),
    arrays: columns("a", "b", "pairs", "area"),
  },
  overlaps: {
    other: shifted,
    run: (engine, labels, { other, ...options }) => engine.overlaps(labels, other, options),
    arrays: columns("a", "b", "size"),
  },
  thickness: {
    run: (engine, grid, options) => engine.thickness(grid, options),
    arrays: async (grid, fetch) => ({ thickness: await fetch(grid) }),
  },
  radii: { run: thicknessByRadius, arrays: columns("radii") },
  outlines: {
    run: (engine, labels, options) => engine.outlines(labels, options),
    arrays: columns("ringOffsets", "pointOffsets", "xy"),
    facts: ({ ringOffsets }) => ({ count: ringOffsets.length - 1 }),
  },
  compareMasks: {
    other: shifted,
    run: (engine, truth, { other, ...options }) => engine.compareMasks(truth, other, options),
    arrays: columns("dice", "hausdorff", "hausdorff95", "meanSurface", "surfaceDice"),
    facts: ({ hausdorff95 }) => ({ mean: sum(hausdorff95) / hausdorff95.length }),
  },
};

/** Peers run on one thread, so `withPeers` is for the GPU's rows and those of one thread. */
export function measuringRows(scale, withPeers, isGpu = false) {
  const rows = Object.entries({ cells: CELLS, grains: GRAINS }).flatMap(([title, recipe]) => {
    const [full, count, radius] = recipe;
    const shape = full.map((side) => Math.ceil(side * scale ** (1 / full.length)));
    const items = shape.reduce((cells, side) => cells * side);
    const row = (job, make, peer) => ({
      name: `measuring ${job} ${title}`,
      group: `measuring ${job}`,
      job,
      input: [make, shape, Math.ceil(count * scale), radius],
      items,
      ...(withPeers && peer && { peer, slowPeer: peer !== "OpenCV" }),
    });
    const isImage = shape.length === 2;
    return [
      row("label", "balls"),
      ...(isImage ? [] : [row("thickness", "balls")]),
      row("measure", "labelledBalls"),
      row("shapes", "labelledBalls", isImage && "scikit-image"),
      ...(isImage ? [row("outlines", "labelledBalls", "OpenCV")] : []),
      row("contacts", "numberedBalls"),
      row("overlaps", "numberedBalls"),
    ];
  });
  // A transform for each radius takes too long on all the grains.
  const sample = GRAINS[0].map((side) => Math.ceil((side * Math.cbrt(scale)) / (isGpu ? 2 : 4)));
  const items = sample.reduce((cells, side) => cells * side);
  const input = ["balls", sample, Math.ceil((GRAINS[1] * scale) / (isGpu ? 8 : 64)), GRAINS[2]];
  for (const job of withPeers ? ["thickness", "radii"] : []) {
    rows.push({ name: `measuring ${job} sample`, group: `measuring ${job}`, job, input, items });
  }
  if (!hasFile(ATLAS)) return rows;
  const atlas = {
    name: "measuring compareMasks atlas",
    group: "measuring compareMasks",
    job: "compareMasks",
    input: ["wholeGrid", [317, 374, 310], ATLAS],
    items: 317 * 374 * 310,
    ...(withPeers && { peer: "SciPy", slowPeer: true }),
  };
  return [...rows, atlas];
}

/** Each is `[name, value, limit, isFloor]`. */
export function measuringTargets(group, isGpu) {
  const rowOf = (job, title) => group(`measuring ${job}`).find(({ name }) => name.endsWith(title));
  const ratio = (job, other, title) =>
    rowOf(job, title)?.milliseconds / rowOf(other, title)?.milliseconds;
  const overPeer = (job, title) =>
    rowOf(job, title)?.peer?.milliseconds / rowOf(job, title)?.milliseconds;
  const againstLabel = (job, title, limit) => [
    `${job} of ${title} against label`,
    ratio(job, "label", title),
    limit,
  ];
  return [
    ...(isGpu
      ? [againstLabel("measure", "cells", 4)]
      : [["outlines of cells over OpenCV", overPeer("outlines", "cells"), 1, true]]),
    ...["contacts", "overlaps"].flatMap((job) =>
      ["cells", "grains"].map((title) => againstLabel(job, title, isGpu ? 5 : 3)),
    ),
    ["shapes of cells over scikit-image", overPeer("shapes", "cells"), isGpu ? 300 : 15, true],
    [
      "thickness over a transform a radius",
      ratio("radii", "thickness", "sample"),
      isGpu ? 20 : 10,
      true,
    ],
    ["compareMasks over SciPy", overPeer("compareMasks", "atlas"), isGpu ? 30 : 5, true],
  ];
}
