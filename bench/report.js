// Puts the table and the chart of docs/figures.md in place: node bench/report.js [RESULTS.json...]
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Command } from "commander";
import { format, resolveConfig } from "prettier";
import { chartOf } from "./chart.js";
import { comparisons, figure, showRatio } from "./format.js";
import { geometricMean } from "./targets.js";

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));
const [KEPT, PAGE, CHART] = ["results", "../docs/figures.md", "../docs/figures.svg"].map(pathOf);

/** Each line of the table stands for the rows whose names match. */
const LINES = {
  "3,072 images of 1080², Otsu to one table": /^batch plate, Otsu.*auto/,
  "The nuclei recipe on those, with the GPU": /^batch plate, the nuclei.*auto/,
  "The same on the CPU alone": /^batch plate, the nuclei.*cpu/,
  "16,384 images of 256², Otsu to one table": /^batch thumbnails, Otsu.*auto/,
  "The nuclei recipe on these": /^batch thumbnails, the nuclei.*auto/,
  "A CT scan of 129 million voxels, from Deflate TIFF to a table": /^job Deflate.*auto/,
  "The scan, from plain TIFF to compressed labels": /^job plain.*auto/,
  "The scan smoothed, split and measured with shapes, on the CPU": /^job smooth.*cpu/,
  "The same on the GPU": /^job smooth.*gpu/,
  "A 512² image to a table": /^job 512/,
  "`label` into a new array, all threads": /^cpu×\d\d label new array/,
  "The same with `shared`": /^cpu×\d\d label new shared/,
  "`label` on the GPU, host to host, new array": /^gpu label host, new/,
  "The same with `out`": /^gpu label host, with/,
  "The same with `shared`, into a new array": /^gpu label host, shared, new/,
  "The same with `shared` and `out`": /^gpu label host, shared, with/,
  "GPU: `label`, 8192²": /^gpu label 2D \d/,
  "GPU: `label`, 512³": /^gpu label 3D \d/,
  "GPU: `label` of real nuclei and a real electrode": /^gpu label real/,
  "GPU: distance in those": /^gpu distance real/,
  "GPU: distance, 8192²": /^gpu distance 2D \d/,
  "GPU: distance, 512³": /^gpu distance 3D \d/,
  "GPU: build and 16 neighbours, 10M uniform points": /^gpu nearest 10M uniform/,
  "The same on an uneven scan": /^gpu nearest 10M scan/,
  "The same on a real survey": /^gpu nearest real survey$/,
  "GPU: build and `within`, 10M points": /^gpu within 10M/,
  "GPU: `cluster`, 10M points": /^gpu cluster 10M/,
  "GPU: `smooth`, sigma 2": /^gpu smooth.* 2$/,
  "GPU: `median`, radius 1": /^gpu median.* 1$/,
  "GPU: `subtractBackground`": /^gpu subtract/,
  "GPU: `split` of cells": /^gpu split cells/,
  "GPU: `split` of grains": /^gpu split grains/,
  "All threads: `split` of grains": /^cpu×\d\d split grains/,
  "GPU: shapes of cells": /^gpu measuring shapes cells/,
  "GPU: `skeletonize` of grains": /^gpu skeletonize grains$/,
  "GPU: `thickness` of grains": /^gpu measuring thickness grains/,
  "One thread: `label`, 4096²": /^cpu×1 label 2D \d/,
  "One thread: `label`, 512³": /^cpu×1 label 3D \d/,
  "One thread: distance, 4096²": /^cpu×1 distance 2D \d/,
  "One thread: distance of grains": /^cpu×1 distance grains/,
  "One thread: build and 16 neighbours, 1M points": /^cpu×1 nearest 1M/,
  "One thread: build and `within`, 1M points": /^cpu×1 within 1M/,
  "One thread: `smooth`, sigma 2": /^cpu×1 smooth.* 2$/,
  "One thread: `split` of grains": /^cpu×1 split grains/,
  "One thread: `grow` of cells and grains": /^cpu×1 relating grow/,
  "One thread: `matchObjects` of those": /^cpu×1 relating matchObjects/,
  "One thread: `gaps` between those": /^cpu×1 relating gaps/,
  "One thread: shapes of cells": /^cpu×1 measuring shapes cells/,
};

const { args } = new Command("node bench/report.js")
  .description("Rewrites the table and the chart of docs/figures.md.")
  .argument("[results...]", "files from npm run bench -- --json; by default those in bench/results")
  .parse();
const paths = args.length > 0 ? args : readdirSync(KEPT).map((name) => join(KEPT, name));
const rows = paths.flatMap((path) => JSON.parse(readFileSync(path, "utf8")).rows);
const failed = rows.find(({ error }) => error);
if (failed) throw new Error(`the row ${failed.name} failed: ${failed.error}`);

function table(header, lines) {
  const line = (cells) => `| ${cells.map((cell) => cell.replaceAll("*", "\\*")).join(" | ")} |`;
  return [header, header.map(() => "---"), ...lines].map(line).join("\n");
}

function lineOf([title, pattern]) {
  const own = rows.filter(({ name }) => pattern.test(name));
  if (own.length === 0) return [];
  const compared = own.flatMap(comparisons);
  const against = [...new Set(compared.map(({ name }) => name))].flatMap((peer) => {
    const pairs = compared.filter(({ name }) => name === peer);
    const [time, ratio] = ["time", "ratio"].map((key) =>
      geometricMean(pairs.map((pair) => pair[key])),
    );
    return pairs.length === own.length ? [`${peer} ${figure(time)}: ${showRatio(ratio)}`] : [];
  });
  return [[title, figure(geometricMean(own.map((row) => row.milliseconds))), against.join("; ")]];
}

const times = table(["Work", "ms", "Against, in ms"], Object.entries(LINES).flatMap(lineOf));
const page = readFileSync(PAGE, "utf8").replace(
  /(<!-- times -->)[^]*?(<!-- end -->)/,
  (_, start, end) => `${start}\n\n${times}\n\n${end}`,
);
writeFileSync(PAGE, await format(page, { ...(await resolveConfig(PAGE)), filepath: PAGE }));
writeFileSync(CHART, chartOf(rows));
