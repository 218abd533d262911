// Writes the manual's tables of steps and of flags from their declarations. A test keeps them current.
import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { format, resolveConfig } from "prettier";
import { COMMANDS } from "../dist/cli/commands.js";
import { describeFlag } from "../dist/cli/flags.js";
import { flagsOf } from "../dist/cli/preset.js";
import { CHUNKED_STEPS } from "../dist/chunked/stores.js";
import { STEPS } from "../dist/pipeline/check.js";
import { expectationOf, helpOf } from "../dist/pipeline/describe.js";
import { nounsOf } from "../dist/pipeline/values.js";

const NOTICE = "<!-- `npm run manual` writes this page from the declarations in the source. -->";

const code = (text) => `\`${text}\``;
const list = (names) => names.map(code).join(", ");

function table(head, rows) {
  const lines = [head, head.map(() => "-"), ...rows];
  return lines
    .map((cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`)
    .join("\n");
}

/** Options that many have stand once, at the top. `rowsOf` gives each owner's rows. */
function sharedRows(owners, rowsOf, least) {
  const counts = new Map();
  for (const row of owners.flatMap(rowsOf).map((cells) => JSON.stringify(cells))) {
    counts.set(row, (counts.get(row) ?? 0) + 1);
  }
  return new Set([...counts].filter(([, count]) => count >= least).map(([row]) => row));
}

function section(title, intro, head, rows, shared) {
  const isShared = (row) => shared.has(JSON.stringify(row));
  const [own, common] = [rows.filter((row) => !isShared(row)), rows.filter(isShared)];
  const names = common.map(([name]) => name.replace(/ <.*>/, "")).join(", ");
  return [
    `## ${title}`,
    intro,
    own.length > 0 && table(head, own),
    names && `Shared: ${names}.`,
  ].filter(Boolean);
}

function optionRows({ options }) {
  return Object.entries(options).map(([name, option]) => {
    const { isRequired, fallback, kind } = option;
    const usual =
      fallback === undefined || (kind === "flag" && !fallback)
        ? ""
        : `; ${code(JSON.stringify(fallback))} by default`;
    return [
      code(name),
      `${expectationOf(option)}${isRequired ? "; required" : usual}`,
      helpOf(option),
    ];
  });
}

function stepsPage() {
  const head = ["Option", "Value", "Meaning"];
  const shared = sharedRows(Object.values(STEPS), optionRows, 4);
  const sections = Object.entries(STEPS).flatMap(([name, step]) => {
    const gives = step.gives === "same" ? "the same kind" : nounsOf([step.gives]);
    const takes =
      name === "read"
        ? "It gives"
        : `It takes ${name === "write" ? "anything" : nounsOf(step.takes)}, and gives`;
    const lacks = CHUNKED_STEPS[name];
    const inChunks = lacks
      ? ` It runs in chunks${lacks.length > 0 ? `, but without ${list(lacks)}` : ""}.`
      : "";
    return section(
      name,
      `${step.summary}. ${takes} ${gives}.${inChunks}`,
      head,
      optionRows(step),
      shared,
    );
  });
  const intro =
    "Each step of a [pipeline](pipelines.md) also takes `of` and `as`. These options are shared by many steps:";
  return pageOf("# Steps", intro, head, shared, sections);
}

/** A page starts with the rows that its sections share, each of which is given as JSON. */
function pageOf(title, intro, head, shared, sections) {
  const rows = [...shared].map((row) => JSON.parse(row));
  return [title, NOTICE, intro, table(head, rows), ...sections];
}

function flagRows(preset) {
  return Object.values(flagsOf(preset)).flatMap((flags) =>
    Object.entries(flags).map(([name, flag]) => {
      const { usage, help } = describeFlag(name, flag);
      return [code(usage), `${help}${flag.isRequired ? " It is required." : ""}`];
    }),
  );
}

async function flagsPage() {
  const loaded = await Promise.all(
    Object.entries(COMMANDS).map(async ([name, load]) => [name, await load()]),
  );
  const presets = loaded.filter(([, preset]) => typeof preset !== "function");
  const head = ["Flag", "Meaning"];
  const shared = sharedRows(
    presets.map(([, preset]) => preset),
    flagRows,
    3,
  );
  const sections = presets.flatMap(([name, preset]) => {
    const usage = code(`vicinal ${name} ${Object.keys(preset.arguments).join(" ")}`);
    return section(
      name,
      `${usage}. ${preset.description.split("\n")[0]}`,
      head,
      flagRows(preset),
      shared,
    );
  });
  const intro =
    "[Command line](command-line.md) explains how the commands work. These flags are shared by several:";
  return pageOf("# Flags", intro, head, shared, sections);
}

/** Each page's path, with its text. */
export async function manualTables() {
  const pages = Object.entries({ steps: stepsPage(), flags: await flagsPage() });
  return Promise.all(
    pages.map(async ([name, parts]) => {
      const filepath = fileURLToPath(new URL(`../docs/${name}.md`, import.meta.url));
      return [
        filepath,
        await format(parts.join("\n\n"), { ...(await resolveConfig(filepath)), filepath }),
      ];
    }),
  );
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const [path, text] of await manualTables()) writeFileSync(path, text);
}
