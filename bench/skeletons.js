// The rows and calls of skeletons. scikit-image does not prune, so the rows beside it do not either.
import { row, scaled } from "./finding.js";
import { CELLS, GRAINS } from "./workloads.js";

export function skeletonRows(scale, hasPeers) {
  const beside = (peer) => hasPeers && { peer, slowPeer: true };
  const unpruned = { options: { prune: 0 } };
  return Object.entries({ cells: CELLS, grains: GRAINS }).flatMap(([name, recipe]) => {
    const [shape, ...rest] = scaled(recipe, scale);
    const balls = ["balls", shape, ...rest];
    return [
      row("skeletonize", name, balls, { ...unpruned, ...beside("scikit-image") }),
      row("skeletonize", `${name} pruned`, balls),
      row("skeletonize", `${name} tenth`, ["balls", ...scaled(recipe, scale / 10)], unpruned),
      row("skeletonize", `one thick object ${shape.length}D`, ["filled", shape], unpruned),
      row("branches", name, ["thinnedBalls", shape, ...rest], beside("skan")),
      row("centerline", `vessel ${shape.length}D`, ["vessel", shape]),
    ];
  });
}

export const SKELETON_JOBS = {
  // A peer thins by other rules, so the other engine alone checks the pixels.
  skeletonize: {
    run: (engine, grid, options) => engine.skeletonize(grid, options),
    arrays: async (grid, fetch) => ({ pixels: await fetch(grid) }),
    facts: () => ({}),
  },
  branches: {
    run: (engine, grid) => engine.branches(grid),
    arrays: ({ type, length, positions }) => ({ type, length, positions }),
    facts: ({ length }) => ({
      count: length.length,
      mean: length.reduce((sum, one) => sum + one, 0) / length.length,
    }),
  },
  centerline: {
    run: (engine, grid) => engine.centerline(grid),
    arrays: ({ positions, radii }) => ({ positions, radii }),
  },
};
