// The rows, calls and targets of the operations that find objects.
import { CELLS, GRAINS, hash } from "./workloads.js";

const SEEDS = 100;

export function scaled([shape, count, radius], scale) {
  const sides = shape.map((side) => Math.max(Math.round(side * scale ** (1 / shape.length)), 2));
  return [sides, Math.ceil(count * scale), radius];
}

export function row(job, detail, input, more) {
  const items = input[1].reduce((cells, side) => cells * side);
  return { name: `${job} ${detail}`, group: job, job, input, items, ...more };
}

/** `peers` names the library beside the filters, and the one beside the floods. */
export function findingRows(scale, peers) {
  const rows = Object.entries({ cells: CELLS, grains: GRAINS }).flatMap(([name, recipe]) => {
    const [balls, scan] = ["balls", "scannedBalls"].map((make) => [make, ...scaled(recipe, scale)]);
    return [
      row("split", name, balls, peers.flood),
      ...[2, 16].map((sigma) =>
        row("smooth", `${name} sigma ${sigma}`, scan, { options: { sigma }, ...peers.filter }),
      ),
      row("subtractBackground", name, scan, { options: { radius: 15 }, ...peers.filter }),
      ...(name === "cells" ? [1, 2] : [1]).map((radius) =>
        row("median", `${name} radius ${radius}`, scan, { options: { radius }, ...peers.filter }),
      ),
      row("otsu", name, scan),
    ];
  });
  const [shape] = scaled([[4096, 4096], 1, 1], scale);
  return [
    ...rows,
    row("watershed", "noise", ["noise", shape], { seeds: SEEDS, ...peers.flood }),
    row("watershed", "spiral", ["spiralValley", shape], { seeds: 1, ...peers.flood }),
    row("watershed", "plateau", ["filled", shape], { seeds: SEEDS, group: "watershed cliff" }),
    row("split", "one giant component", ["mask", shape, 0.7, 8], { group: "split cliff" }),
    row("geodesic", "pores", ["mask", scaled([[256, 256, 256], 1, 1], scale)[0], 0.5, 4], {
      seeds: SEEDS,
    }),
  ];
}

/** The first seed is the first cell, and the others lie at random. `peers.py` has the same. */
export function seedsFor({ data, shape }, count) {
  const seeds = new Uint8Array(data.length);
  for (let seed = 0; seed < count; seed++) seeds[hash(seed) % seeds.length] = seed + 1;
  return { data: seeds, shape };
}

const givesGrid = (run) => ({
  run,
  arrays: async (grid, fetch) => ({ cells: await fetch(grid) }),
  facts({ cells }) {
    let total = 0;
    for (let cell = 0; cell < cells.length; cell++) total += cells[cell];
    return { mean: total / cells.length };
  },
});

/** A peer breaks a flood's ties in another way, so the other engine alone checks those. */
const unchecked = { facts: () => ({}) };

export const FINDING_JOBS = {
  smooth: givesGrid((engine, grid, options) => engine.smooth(grid, options)),
  subtractBackground: givesGrid((engine, grid, options) =>
    engine.subtractBackground(grid, options),
  ),
  median: givesGrid((engine, grid, options) => engine.median(grid, options)),
  otsu: {
    run: (engine, grid) => engine.otsu(grid),
    arrays: (threshold) => ({ threshold: Float64Array.of(threshold) }),
  },
  split: {
    run: (engine, grid, options) => engine.split(grid, options),
    arrays: async ({ labels }, fetch) => ({ labels: await fetch(labels) }),
    ...unchecked,
  },
  watershed: {
    ...givesGrid((engine, grid, { seeds, out }) => engine.watershed(grid, seeds, { out })),
    ...unchecked,
  },
  geodesic: givesGrid((engine, grid, { seeds, out }) =>
    engine.geodesicDistance(grid, { from: seeds, out }),
  ),
};
