// The calls that are timed. Each job has:
//   run(engine, input, options, meter)   `meter()` notes the memory of a call that is not the last
//   arrays(result, fetch)   what two engines must agree on; `fetch` brings a handle to the host
//   facts(arrays)           a few numbers to hold against a peer's, or against known ones
import { FINDING_JOBS } from "./finding.js";
import { SKELETON_JOBS } from "./skeletons.js";
import { MEASURING_JOBS } from "./measuring.js";
import { RELATING_JOBS } from "./relating.js";

function sum(values, first = 0, end = values.length) {
  let total = 0;
  for (let at = first; at < end; at++) total += values[at];
  return total;
}

function largest(values) {
  let most = 0;
  for (let at = 0; at < values.length; at++) if (values[at] > most) most = values[at];
  return most;
}

async function search(engine, points, meter, ask) {
  const tree = await engine.buildOctree(points);
  meter?.();
  try {
    return await ask(tree);
  } finally {
    tree.dispose();
  }
}

const labelled = {
  arrays: async ({ labels, count }, fetch) => ({
    labels: await fetch(labels),
    count: Uint32Array.of(count),
  }),
  facts: ({ count }) => ({ count: count[0] }),
};

export const JOBS = {
  ...FINDING_JOBS,
  ...SKELETON_JOBS,
  ...MEASURING_JOBS,
  ...RELATING_JOBS,
  label: { run: (engine, grid, options) => engine.label(grid, options), ...labelled },
  regions: {
    run: (engine, grid, options) => engine.regions(grid, options),
    arrays: ({ size, boxMin, boxMax, centroid }) => ({ size, boxMin, boxMax, centroid }),
    facts: ({ size }) => ({ count: size.length }),
  },
  distance: {
    run: (engine, grid, options) => engine.distanceTransform(grid, options),
    arrays: async (grid, fetch) => ({ distances: await fetch(grid) }),
    facts: ({ distances }) => ({
      largest: largest(distances),
      mean: sum(distances) / distances.length,
    }),
  },
  nearest: {
    run: (engine, points, options, meter) =>
      search(engine, points, meter, (tree) => tree.nearest("self", options)),
    // Near ties may change places in results that stay on the GPU.
    arrays: async ({ indices, distances }, fetch) => ({
      distances: await fetch(distances),
      ...(ArrayBuffer.isView(indices) && { indices }),
    }),
    facts: ({ distances }) => ({ mean: sum(distances) / distances.length }),
  },
  within: {
    run: (engine, points, options, meter) =>
      search(engine, points, meter, (tree) =>
        tree.within("self", { ...options, sorted: false, distances: false }),
      ),
    async arrays(lists, fetch) {
      const [offsets, indices] = [await fetch(lists.offsets), await fetch(lists.indices)];
      const indexSums = offsets.subarray(1).map((end, query) => sum(indices, offsets[query], end));
      return { offsets, indexSums };
    },
    facts: ({ offsets }) => ({ pairs: offsets.at(-1) }),
  },
  cluster: { run: (engine, points, options) => engine.cluster(points, options), ...labelled },
  /** What no call that gives a new plain array can beat. */
  fill: {
    run: (_, { data }) => new Uint32Array(data.length).fill(1),
    arrays: (cells) => ({ cells }),
  },
};
