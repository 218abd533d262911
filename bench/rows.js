// What is timed. A row has:
//   job, options   the call, from jobs.js
//   input          a recipe for inputs.js
//   group          what targets.js selects it by
//   seeds          how many seeds the call gets beside its input
//   onHost         a GPU row takes and gives host arrays
//   fresh          each call allocates, the peer's too
//   shared         results are in shared memory
//   amidGarbage    a GPU row is timed without a collection before it
//   small          a GPU row has 32 kB of workgroup memory, as on Metal and Direct3D
//   peer           the library that runs beside it; `slowPeer` if that takes many seconds
//   facts, reference   from reference.js
import { largestFiles } from "./corpus.js";
import { findingRows } from "./finding.js";
import { measuringRows } from "./measuring.js";
import { skeletonRows } from "./skeletons.js";
import { realRows } from "./real.js";
import { relatingRows } from "./relating.js";
import { CELLS, GRAINS } from "./workloads.js";
import { CLUSTER, DISTANCE, LABELLING, NEAREST, WITHIN } from "./reference.js";

const AXES = [2, 3];
const LABEL_CLIFFS = {
  2: ["spiral", "comb", "checkerboard", "filled"],
  3: ["comb", "checkerboard", "filled"],
};
const DISTANCE_CLIFFS = ["oneSite", "filled", "circle", "diagonal"];
const CLOUD_CLIFFS = ["farOutlier", "flat", "duplicates", "lattice"];
const SPACING = [2.5, 0.7, 0.7];
const ODD_SPACING = [1.3, 0.9765625, 0.8203125];
const K = { k: 16 };

const shapeOf = (axes, side, scale) =>
  Array(axes).fill(Math.max(Math.round(side * scale ** (1 / axes)), 2));

function gridRow(job, kind, [make, shape, ...rest], more) {
  const group = `${job} ${shape.length}D${kind && ` ${kind}`}`;
  const detail = make === "tiledGrid" ? rest[0] : rest.length ? `d=${rest[0]} g=${rest[1]}` : make;
  const items = shape.reduce((cells, size) => cells * size);
  const size = `${shape[0]}${shape.length === 2 ? "²" : "³"}`;
  return {
    name: `${group} ${size} ${detail}`,
    group,
    job,
    input: [make, shape, ...rest],
    items,
    ...more,
  };
}

function cloudRow(job, kind, { cloud, file, size, radius, ...more }, scale) {
  const group = `${job}${kind && ` ${kind}`}`;
  const items = Math.round(size * scale);
  const input = file ? ["tiledCloud", items, file] : [`${cloud}Cloud`, items];
  if (cloud === "duplicates") input.push(Math.round(items / 10));
  const options = radius ? { radius: radius / scale ** (1 / (cloud === "scan" ? 2 : 3)) } : K;
  const name = `${group} ${items / 1e6}M ${file ?? cloud}`;
  return { name, group, job, input, options, items, ...more };
}

function corpusGridRows(shape, peerOf) {
  return largestFiles(shape.length === 2 ? 2 : 1, shape.length).flatMap((file) =>
    ["label", "distance"].map((job) =>
      gridRow(job, "corpus", ["tiledGrid", shape, file], peerOf(job)),
    ),
  );
}

function cliffRows(shape) {
  return [
    ...LABEL_CLIFFS[shape.length].map((make) => gridRow("label", "cliff", [make, shape])),
    ...[1, 16].map((grain) => gridRow("label", "multi-valued", ["multiValued", shape, 0.5, grain])),
    ...DISTANCE_CLIFFS.map((make) => gridRow("distance", "cliff", [make, shape])),
  ];
}

function tenthRows(axes, side, scale) {
  const shape = shapeOf(axes, side, scale / 10);
  return [
    gridRow("label", "tenth", ["mask", shape, 0.5, 4]),
    gridRow("distance", "tenth", ["siteMask", shape, 0.01, 1]),
  ];
}

function oddCloudRows(scale) {
  return [
    ...CLOUD_CLIFFS.map((cloud) => cloudRow("nearest", "cliff", { cloud, size: 1e6 }, scale)),
    cloudRow("nearest", "float64", { cloud: "survey", size: 1e6 }, scale),
    ...largestFiles(2).map((file) => cloudRow("nearest", "corpus", { file, size: 1e6 }, scale)),
  ];
}

function smallRows() {
  return [
    gridRow("label", "small", ["mask", [1024, 1024], 0.5, 4]),
    gridRow("distance", "small", ["siteMask", [1024, 1024], 0.01, 1]),
  ];
}

function ballRow(job, kind, [shape, count, radius], scale, more) {
  const sides = shape.map((side) => Math.ceil(side * scale ** (1 / shape.length)));
  const [group, items] = [`${job} ${kind}`, sides.reduce((cells, side) => cells * side)];
  return {
    name: group,
    group,
    job,
    input: ["balls", sides, Math.ceil(count * scale), radius],
    items,
    ...more,
  };
}

/** The calls as a script makes them, from host array to host array. */
function gpuHostRows(scale) {
  const more = { onHost: true, peer: "CuPy" };
  return [
    ballRow("label", "before host arrays", CELLS, scale),
    ballRow("fill", "host", CELLS, scale, { onHost: true }),
    ...["label", "distance"].flatMap((job) => [
      ballRow(job, "host, new array", CELLS, scale, { ...more, fresh: true }),
      ballRow(job, "host, with out", CELLS, scale, more),
      ballRow(job, "host, shared, new array", CELLS, scale, { ...more, fresh: true, shared: true }),
      ballRow(job, "host, shared, with out", CELLS, scale, { ...more, shared: true }),
    ]),
    ballRow("regions", "host", CELLS, scale, { onHost: true }),
    ballRow("label", "after host arrays", CELLS, scale, { amidGarbage: true }),
  ];
}

function cpuHostRows(scale) {
  const fresh = { fresh: true, peer: "OpenCV" };
  const search = (kind, size, more) =>
    cloudRow("nearest", kind, { cloud: "uniform", size, fresh: true, ...more }, scale);
  return [
    ballRow("fill", "host", CELLS, scale),
    ballRow("label", "new array", CELLS, scale, fresh),
    ballRow("label", "new shared array", CELLS, scale, { ...fresh, shared: true }),
    search("new arrays, tenth", 1e6),
    search("new arrays", 1e7),
    search("new shared arrays", 1e7, { shared: true }),
  ];
}

function gpuGridRows(axes, scale) {
  const side = axes === 2 ? 8192 : 512;
  const shape = shapeOf(axes, side, scale);
  const peer = "CuPy";
  const rows = [];
  for (const { density, grain, [axes]: known } of LABELLING) {
    const input = ["mask", shape, density, grain];
    rows.push(gridRow("label", "", input, { ...known, peer }));
    if (grain >= 4) rows.push(gridRow("regions", "", input, { facts: known.facts }));
  }
  for (const { density, grain, [axes]: known } of DISTANCE) {
    const input = ["siteMask", shape, density, grain];
    rows.push(gridRow("distance", "", input, { ...known, peer }));
    if (axes === 3) {
      rows.push(gridRow("distance", "spacing", input, { options: { spacing: SPACING } }));
      rows.push(gridRow("distance", "odd spacing", input, { options: { spacing: ODD_SPACING } }));
    }
  }
  return [
    ...rows,
    ...cliffRows(shape),
    ...tenthRows(axes, side, scale),
    ...corpusGridRows(shape, () => ({ peer })),
  ];
}

export function gpuRows(scale) {
  const sized = (job, more) => (known) =>
    cloudRow(job, known.size === 1e7 ? "" : "tenth", { ...known, ...more }, scale);
  const toHost = (job) => (known) =>
    cloudRow(job, "host", { ...known, reference: undefined, onHost: true }, scale);
  const rows = [
    ...AXES.flatMap((axes) => gpuGridRows(axes, scale)),
    ...gpuHostRows(scale),
    ballRow("distance", "cells", CELLS, scale, { peer: "CuPy" }),
    ballRow("distance", "grains", GRAINS, scale, { peer: "CuPy" }),
    ballRow("distance", "cells, 32 kB", CELLS, scale, { small: true }),
    ballRow("distance", "grains, 32 kB", GRAINS, scale, { small: true }),
    ...[32, 100].map((k) => ({
      ...cloudRow("nearest", `k = ${k}`, { cloud: "uniform", size: 1e6 }, scale),
      options: { k },
    })),
    ...smallRows(),
    ...NEAREST.map(sized("nearest", { peer: "CuPy" })),
    ...NEAREST.map(toHost("nearest")),
    ...WITHIN.map(sized("within")),
    toHost("within")(WITHIN[0]),
    ...CLUSTER.map(sized("cluster")),
    ...skeletonRows(scale, false),
    ...oddCloudRows(scale),
    ...realRows(scale),
    ...findingRows(scale, { filter: { peer: "CuPy" } }),
    ...measuringRows(scale, true, true),
    ...relatingRows(scale, true),
  ];
  return rows.map((row) => ({ ...row, engine: "gpu", name: `gpu ${row.name}` }));
}

/** The slowest peers come first, so that they end with the rest. */
export function cpuRows(scale, threads) {
  const isAlone = threads === 1;
  const [image, volume] = [shapeOf(2, 4096, scale), shapeOf(3, 512, scale)];
  const slow = (peer) => ({ peer, slowPeer: isAlone });
  const sciPy = isAlone ? slow("SciPy") : {};
  const openCv = { peer: "OpenCV" };
  const million = (job, table, peerOf) =>
    table
      .filter(({ size }) => size === 1e6)
      .map((known) =>
        cloudRow(job, "", { ...known, reference: undefined, ...peerOf(known) }, scale),
      );
  const rows = [
    ...findingRows(scale, { filter: sciPy, flood: isAlone ? slow("scikit-image") : {} }),
    ...DISTANCE.map(({ density, grain, 3: { facts } }) =>
      gridRow("distance", "", ["siteMask", volume, density, grain], { facts, ...sciPy }),
    ),
    // SciPy finds pairs on one thread.
    ...million("within", WITHIN, () => sciPy),
    ...million("cluster", CLUSTER, () => slow("scikit-learn")),
    ...million("nearest", NEAREST, () => slow("SciPy")),
    ...LABELLING.map(({ density, grain, 3: { facts } }) =>
      gridRow("label", "", ["mask", volume, density, grain], { facts, ...sciPy }),
    ),
    ...LABELLING.flatMap(({ density, grain }) =>
      ["label", "regions"].map((job) => gridRow(job, "", ["mask", image, density, grain], openCv)),
    ),
    ...DISTANCE.map(({ density, grain }) =>
      gridRow("distance", "", ["siteMask", image, density, grain], openCv),
    ),
    ...skeletonRows(scale, isAlone),
    ...corpusGridRows(image, () => openCv),
    ...measuringRows(scale, isAlone),
    ...(isAlone ? relatingRows(scale, false) : []),
  ];
  if (isAlone) {
    rows.push(...tenthRows(2, 4096, scale), ...tenthRows(3, 512, scale));
    rows.push(cloudRow("nearest", "tenth", { cloud: "uniform", size: 1e5 }, scale));
    rows.push(...cliffRows(image));
    rows.push(ballRow("distance", "grains", GRAINS, scale, slow("edt")));
  } else {
    const options = { spacing: SPACING };
    rows.push(gridRow("distance", "spacing", ["siteMask", volume, 0.01, 1], { options }));
    rows.push(...oddCloudRows(scale), ...smallRows());
    rows.push(...cpuHostRows(scale));
  }
  return rows.map((row) => ({
    ...row,
    engine: "cpu",
    threads,
    name: `cpu×${threads} ${row.name}`,
  }));
}
