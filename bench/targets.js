// The speeds that the project aims for. A target is left out if one of its rows failed, or none ran.
import { measuringTargets } from "./measuring.js";
import { relatingTargets } from "./relating.js";

export const geometricMean = (values) =>
  Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
const most = (values) => (values.length ? Math.max(...values) : NaN);
const least = (values) => (values.length ? Math.min(...values) : NaN);

const time = (row) => row?.milliseconds ?? NaN;
const timePerItem = (row) => time(row) / row?.items;
const overPeer = (row) => row.peer?.milliseconds / time(row);
const scratchPerItem = (row) => Number((row.scratchBytes / row.items).toFixed(1));

const isGrid = ({ input }) => Array.isArray(input[1]);
const isFlood = ({ job }) =>
  ["split", "watershed", "geodesic", "skeletonize", "centerline"].includes(job);

/** The row of `others` whose input differs at most in its size or its values. */
function twinOf({ input }, others) {
  const isCloud = typeof input[1] === "number";
  const key = (recipe) => String(isCloud ? recipe[0] : recipe.slice(2));
  return others.find((other) => key(other.input) === key(input));
}

const atMost = (name, value, limit, unit = "×") => ({
  name,
  value,
  limit,
  unit,
  met: value <= limit,
});
const atLeast = (name, value, limit) => ({
  name,
  value,
  limit,
  unit: "×",
  isFloor: true,
  met: value >= limit,
});

/** The worst ratio of a row of `rows` to its twin. */
const worstAgainst = (rows, twins, cost = time) =>
  most(rows.map((row) => cost(row) / cost(twinOf(row, twins))));

function jobTargets(rows) {
  const goals = {
    table: () => 6,
    labels: () => 6,
    split: ({ ranOn }) => (ranOn === "gpu" ? 40 : 20),
    otsu: ({ set }) => (set === "plate" ? 2 : 1.5),
    nuclei: ({ set, ranOn }) => (set === "plate" && ranOn === "gpu" ? 12 : 3),
  };
  return rows.map((row) =>
    row.job
      ? atLeast(`${row.name} over Python`, overPeer(row), goals[row.job](row))
      : atMost(`${row.name} against an empty Node`, time(row) / row.idle, 2.5),
  );
}

function gpuTargets(group) {
  const meanTime = (name) => geometricMean(group(name).map(time));
  const slowest = (name) => most(group(name).map(time));
  const overReference = (name, peer) =>
    least(group(name).map((row) => row.reference?.[peer] / time(row)));
  const perNeighbor = (k) => slowest(`nearest k = ${k}`) / k;
  return [
    ...["label", "distance"].flatMap((job) => [
      atMost(
        `${job} into a new array against filling one`,
        slowest(`${job} host, new array`) / slowest("fill host"),
        1.3,
      ),
      atLeast(
        `${job} from host to host over CuPy, with out`,
        least(group(`${job} host, with out`).map(overPeer)),
        1,
      ),
      ...["new array", "with out"].map((terms) =>
        atLeast(
          `${job} from host to host over CuPy, shared, ${terms}`,
          least(group(`${job} host, shared, ${terms}`).map(overPeer)),
          1,
        ),
      ),
    ]),
    atMost("label 2D, mean", meanTime("label 2D"), 0.4, "ms"),
    atLeast("label 2D, worst row over BKE", overReference("label 2D", "BKE"), 1),
    atMost("label 3D, mean", meanTime("label 3D"), 0.7, "ms"),
    atLeast("label 3D, worst row over BUF", overReference("label 3D", "BUF"), 1),
    atMost(
      "label 3D, multi-valued against binary",
      worstAgainst(group("label 3D multi-valued"), group("label 3D")),
      3,
    ),
    atMost("distance 2D, mean", meanTime("distance 2D"), 1, "ms"),
    atMost("distance 3D, mean", meanTime("distance 3D"), 2, "ms"),
    ...["", ", 32 kB"].flatMap((memory) => [
      atMost(`distance of cells${memory}`, slowest(`distance cells${memory}`), 1.3, "ms"),
      atMost(`distance of grains${memory}`, slowest(`distance grains${memory}`), 2.6, "ms"),
    ]),
    atMost(
      "label after large host arrays against before",
      slowest("label after host arrays") / slowest("label before host arrays"),
      1.3,
    ),
    atMost("build + nearest, mean", meanTime("nearest"), 18, "ms"),
    atMost("a neighbour at k = 100 against k = 32", perNeighbor(100) / perNeighbor(32), 2),
    atMost("build + within", slowest("within"), 49, "ms"),
    atMost("cluster", slowest("cluster"), 25, "ms"),
  ];
}

function cpuTargets(group, threads) {
  const over = (name, peer, limit) =>
    atLeast(`${name} over ${peer}, mean`, geometricMean(group(name).map(overPeer)), limit);
  const only = (name) => group(name)[0];
  return [
    atMost(
      "label into a new array against filling one",
      time(only("label new array")) / time(only("fill host")),
      1.3,
    ),
    over("label new shared array", "OpenCV", 1.5),
    atMost(
      "a point of nearest at 10M against 1M",
      timePerItem(only("nearest new arrays")) / timePerItem(only("nearest new arrays, tenth")),
      1.3,
    ),
    atMost("nearest into shared arrays, 10M", time(only("nearest new shared arrays")), 1500, "ms"),
    over("label 2D", "OpenCV", 1),
    over("label 3D", "SciPy", 3),
    over("regions 2D", "OpenCV", 2),
    over("distance 2D", "OpenCV", threads === 1 ? 2 : 1),
    over("distance 3D", "SciPy", 8),
    over("nearest", "SciPy", 4),
    atLeast(
      "within over SciPy, mean",
      geometricMean(
        group("within")
          .filter((row) => row.peer)
          .map(overPeer),
      ),
      4,
    ),
    over("cluster", "scikit-learn", 10),
  ];
}

function evennessTargets(group, rows) {
  const slowest = (name) => most(group(name).map(time));
  const uniform = [...group("nearest"), ...group("nearest tenth")].find(
    ({ input: [make, size] }) =>
      make === "uniformCloud" && size === group("nearest cliff")[0]?.items,
  );
  const growth = (name) =>
    most(
      group(`${name} tenth`)
        .filter((row) => twinOf(row, group(name)))
        .map((row) => timePerItem(twinOf(row, group(name))) / timePerItem(row)),
    );
  const scratch = (isWanted) =>
    most(
      rows
        .filter(
          (row) =>
            !row.error &&
            !row.onHost &&
            !/small|tenth|measuring|relating|fill/.test(row.group) &&
            isWanted(row),
        )
        .map(scratchPerItem),
    );
  return [
    ...["label 2D", "label 3D"].map((name) =>
      atMost(
        `${name}, slowest cliff against slowest mask`,
        slowest(`${name} cliff`) / slowest(name),
        2,
      ),
    ),
    atMost("nearest, slowest cliff against uniform", slowest("nearest cliff") / time(uniform), 3),
    ...["label 2D", "label 3D", "distance 2D", "distance 3D", "nearest", "within", "cluster"].map(
      (name) => atMost(`${name}, time an item at 10 times the size`, growth(name), 1.3),
    ),
    atMost(
      "most scratch a cell",
      scratch((row) => isGrid(row) && !isFlood(row)),
      8,
      "bytes",
    ),
    atMost("most scratch a cell of a flood", scratch(isFlood), 16, "bytes"),
    atMost(
      "most scratch a point",
      scratch((row) => !isGrid(row)),
      100,
      "bytes",
    ),
  ];
}

/** The one thread's rows have the peers that the other engines are held against too. */
function findingTargets(label, rows) {
  const rowOf = (engine, name) => rows.find((row) => row.name === `${engine} ${name}`);
  const over = (name, peer, limit, peerRow = rowOf(label, name)) =>
    atLeast(`${name} over ${peer}`, peerRow?.peer?.milliseconds / time(rowOf(label, name)), limit);
  const [isGpu, isAlone] = [label === "gpu", label === "cpu×1"];
  const filterPeer = isGpu ? "CuPy" : "SciPy";
  const manyThreads = `cpu×${most(rows.map(({ threads = 0 }) => threads))}`;
  return [
    ...["cells", "grains"].flatMap((input) => [
      over(
        `split ${input}`,
        "scikit-image",
        isGpu ? 1000 : isAlone ? 5 : 40,
        rowOf("cpu×1", `split ${input}`),
      ),
      ...[2, 16].map((sigma) => over(`smooth ${input} sigma ${sigma}`, filterPeer, 3)),
      over(`subtractBackground ${input}`, filterPeer, isGpu ? 3 : 5),
    ]),
    ...["cells radius 1", "cells radius 2", "grains radius 1"].map((input) =>
      over(`median ${input}`, filterPeer, isGpu ? 2 : 50),
    ),
    ...["watershed noise", "watershed spiral"].map((name) =>
      isGpu
        ? atLeast(
            `${name} over all threads`,
            time(rowOf(manyThreads, name)) / time(rowOf(label, name)),
            1,
          )
        : over(name, "scikit-image", 2),
    ),
  ];
}

function skeletonTargets(label, rows) {
  const rowOf = (name, engine = label) => rows.find((row) => row.name === `${engine} ${name}`);
  const over = (name, peer, limit) =>
    atLeast(
      `${name} over ${peer}`,
      rowOf(name, "cpu×1")?.peer?.milliseconds / time(rowOf(name)),
      limit,
    );
  const isGpu = label === "gpu";
  if (!isGpu && label !== "cpu×1") return [];
  return ["cells", "grains"].flatMap((input) => {
    const name = `skeletonize ${input}`;
    const growth = timePerItem(rowOf(name)) / timePerItem(rowOf(`${name} tenth`));
    return [
      over(name, "scikit-image", isGpu ? 500 : 4),
      atMost(`${name}, time a pixel at 10 times the size`, growth, 1.3),
      ...(isGpu ? [] : [over(`branches ${input}`, "skan", 10)]),
      ...(isGpu && input === "grains" ? [atMost(name, time(rowOf(name)), 20, "ms")] : []),
    ];
  });
}

export function judge(all) {
  const [jobs, rows] = [true, false].map((is) =>
    all.filter(({ engine }) => (engine === "job") === is),
  );
  const labelOf = ({ engine, threads }) => (engine === "gpu" ? "gpu" : `cpu×${threads}`);
  const ofEngines = [...new Set(rows.map(labelOf))].flatMap((label) => {
    const own = rows.filter((row) => labelOf(row) === label);
    const group = (name) => own.filter((row) => row.group === name);
    const speeds = label === "gpu" ? gpuTargets(group) : cpuTargets(group, own[0].threads);
    const measuring = own[0].threads > 1 ? [] : measuringTargets(group, label === "gpu");
    measuring.push(...relatingTargets(group, label === "gpu"));
    for (const [name, value, limit, isFloor] of measuring) {
      speeds.push((isFloor ? atLeast : atMost)(name, value, limit));
    }
    speeds.push(...skeletonTargets(label, rows));
    return [...speeds, ...findingTargets(label, rows), ...evennessTargets(group, own)].map(
      (target) => ({ ...target, name: `${label} ${target.name}` }),
    );
  });
  return [...jobTargets(jobs), ...ofEngines].filter(({ value }) => Number.isFinite(value));
}
