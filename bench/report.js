// node bench/report.js RESULTS.json... [--svg CHART.svg] [--only PATTERN] > TABLES.md
import { readFileSync, writeFileSync } from "node:fs";
import { Command } from "commander";
import { chartOf } from "./chart.js";
import { comparisons, figure, showRatio, showTarget } from "./format.js";
import { judge } from "./targets.js";

const command = new Command("node bench/report.js")
  .description("Prints results as Markdown. A row of a later file replaces its namesake.")
  .argument("<results...>", "files from npm run bench -- --json")
  .option("--svg <file>", "draw the speed against each peer")
  .option("--only <pattern>", "rows whose name matches", (text) => new RegExp(text))
  .parse();
const { svg, only } = command.opts();
const runs = command.args.map((path) => JSON.parse(readFileSync(path, "utf8")));
const byName = new Map(runs.flatMap((run) => run.rows).map((row) => [row.name, row]));
const rows = [...byName.values()].filter(({ name }) => only?.test(name) ?? true);

function table(header, lines) {
  const line = (cells) =>
    `| ${cells.map((cell) => cell.replace(/[|*]/g, "\\$&").replace(/\s+/g, " ")).join(" | ")} |`;
  return `${[header, header.map(() => "---"), ...lines].map(line).join("\n")}\n`;
}

function cellsOf(row) {
  if (row.error) return [row.name, "FAILED", "", "", row.error];
  const against = comparisons(row).map(
    ({ name, time, ratio }) => `${name} ${figure(time)} ms: ${showRatio(ratio)}`,
  );
  const scratch = (row.scratchBytes / row.items).toFixed(1);
  return [row.name, figure(row.milliseconds), figure(row.first), scratch, against.join("; ")];
}

const hosts = runs.map(({ host }) =>
  [host.gpu, host.cpu, `${host.cores} cores`, `Node ${host.node}`].filter(Boolean).join(", "),
);
console.log(`${[...new Set(hosts)].join("; ")}.`);
console.log("Means are geometric. \\* marks a reference figure for an H100, from another run.\n");
if (runs.every(({ scale }) => scale === 1)) {
  const targets = judge(rows).map((target) => [target.name, ...showTarget(target)]);
  console.log(table(["Target", "Verdict", "Measured", "Goal"], targets));
}
console.log(
  table(
    ["Row", "Median ms", "First call, ms", "Scratch bytes an item", "Against"],
    rows.map(cellsOf),
  ),
);
if (svg) writeFileSync(svg, chartOf(rows));
