// Lists what users can name: exports, types, members, options, commands and flags.
// After adding to them: node test/surface/surface.js > test/surface/surface.txt
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import typescript from "typescript";
import { openCpu } from "vicinal";
import { openGpu } from "vicinal/gpu";
import { MAIN } from "../support/command.js";

const manifest = JSON.parse(readFileSync(new URL("../../package.json", import.meta.url), "utf8"));
const ENTRY_POINTS = Object.keys(manifest.exports)
  .filter((path) => !path.endsWith(".json"))
  .map((path) => path.replace(".", "vicinal"));

const line = (title, names) => `${title}: ${[...new Set(names)].sort().join(" ")}`.trimEnd();

/** Each export, and the members of each type, which are the options and the results' fields. */
async function exportLines() {
  const files = ENTRY_POINTS.map((name) =>
    fileURLToPath(import.meta.resolve(name)).replace(/js$/, "d.ts"),
  );
  const options = { module: typescript.ModuleKind.NodeNext, lib: ["lib.es5.d.ts"], types: [] };
  const program = typescript.createProgram(files, options);
  const checker = program.getTypeChecker();
  const isOwn = ({ declarations }) =>
    !program.isSourceFileDefaultLibrary(declarations[0].getSourceFile());
  const lines = [];
  for (const [i, name] of ENTRY_POINTS.entries()) {
    const values = Object.keys(await import(name));
    lines.push(line(name, values));
    const module = checker.getSymbolAtLocation(program.getSourceFile(files[i]));
    const types = checker.getExportsOfModule(module).filter((one) => !values.includes(one.name));
    const describe = (symbol) => {
      const type = checker.getDeclaredTypeOfSymbol(symbol);
      const members = type.getProperties().filter((one) => one.declarations && isOwn(one));
      const literals = type.isUnion() ? type.types.filter((one) => one.isLiteral()) : [];
      const names = [...members.map((one) => one.name), ...literals.map((one) => one.value)];
      return line(`${name} type ${symbol.name}`, names);
    };
    lines.push(...types.map(describe).sort());
  }
  return lines;
}

async function engineLines() {
  const lines = [];
  for (const engine of [await openCpu(), await openGpu()]) {
    lines.push(line(`${engine.info.backend} engine`, Object.keys(engine)));
    engine.dispose();
  }
  return lines;
}

function commandLines() {
  const help = (...words) =>
    execFileSync(process.execPath, [MAIN, ...words, "--help"], { encoding: "utf8" });
  const flagsIn = (text) =>
    Array.from(text.matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)/gm), (match) => match.slice(1))
      .flat()
      .filter(Boolean);
  const overview = help();
  const commands = overview.match(/(?<=^ {2})(?!help)[a-z]+/gm);
  return [
    line("command vicinal", [...commands, ...flagsIn(overview)]),
    ...commands.sort().map((name) => line(`command ${name}`, flagsIn(help(name)))),
  ];
}

export async function listSurface() {
  return [...(await exportLines()), ...(await engineLines()), ...commandLines()];
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  console.log((await listSurface()).join("\n"));
}
