// Times operations on one thread and on all, with shared arrays and `out`: node bench/threads.js [SCALE]
import { availableParallelism } from "node:os";
import { openCpu } from "vicinal";
import { CELLS, scannedBalls } from "./workloads.js";

const scale = Number(process.argv[2] ?? 1);
const [shape, count, radius] = CELLS;
const sides = shape.map((side) => Math.round(side * Math.sqrt(scale)));
const engines = await Promise.all(
  [1, availableParallelism()].map((threads) => openCpu({ threads, shared: true })),
);
const all = engines[1];
const scan = await all.crop(scannedBalls(sides, Math.round(count * scale), radius), {
  box: sides.map((side) => [0, side]),
});
const mask = await all.relabel(scan, { threshold: 650 });
const { labels } = await all.label(mask);

const CALLS = [
  ["label", mask],
  ["regions", mask],
  ["measure", labels],
  ["distanceTransform", mask],
  ["smooth", scan, { sigma: 2 }],
  ["subtractBackground", scan, { radius: 25 }],
  ["median", scan, { radius: 1 }],
  ["dilate", mask, { radius: 3 }],
  ["expandLabels", labels, { distance: 10 }],
  ["fillHoles", mask],
  ["fillHoles", labels, { perLabel: true }],
  ["split", mask],
];

async function time(engine, [name, grid, options], out) {
  const start = performance.now();
  await engine[name](grid, { ...options, out });
  return performance.now() - start;
}

console.log(
  `| Call | One thread, ms | ${all.info.threads} threads, ms | Speed |\n| --- | --- | --- | --- |`,
);
for (const call of CALLS) {
  const out = await all[call[0]](call[1], call[2]);
  const times = [];
  while (times.length < 5) times.push(await time(all, call, out));
  const [alone, together] = [await time(engines[0], call, out), times.sort((a, b) => a - b)[2]];
  const title = `\`${call[0]}\`${call[2]?.perLabel ? " with `perLabel`" : ""}`;
  console.log(
    `| ${title} | ${alone.toFixed(0)} | ${together.toFixed(0)} | ${(alone / together).toFixed(1)}× |`,
  );
}
