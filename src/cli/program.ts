#!/usr/bin/env node
// The build bundles this into `main.js`.
import { readFileSync } from "node:fs";
import { Command, CommanderError } from "commander";
import { EXIT, printFailure, reportFatal, setWording, withoutPasswords } from "./failure.js";
import { namerOf } from "./flags.js";
import { definePreset, type Preset } from "./preset.js";
import { expandWildcards } from "./wildcards.js";

type Definition = Preset | ((command: Command) => void);

/** Only the command that is asked for is loaded, which keeps small jobs quick. */
const COMMANDS: Record<string, () => Promise<Definition>> = {
  label: async () => (await import("./grid/label.js")).label,
  distance: async () => (await import("./grid/distance.js")).distance,
  measure: async () => (await import("./grid/measure.js")).measure,
  clean: async () => (await import("./grid/clean.js")).clean,
  thickness: async () => (await import("./grid/thickness.js")).thickness,
  neighbors: async () => (await import("./cloud/search.js")).neighbors,
  cluster: async () => (await import("./cloud/cluster.js")).cluster,
  ground: async () => (await import("./cloud/surveys.js")).ground,
  rasterize: async () => (await import("./cloud/surveys.js")).rasterize,
  align: async () => (await import("./cloud/pairs.js")).align,
  change: async () => (await import("./cloud/pairs.js")).change,
  normals: async () => (await import("./cloud/search.js")).normals,
  denoise: async () => (await import("./cloud/search.js")).denoise,
  downsample: async () => (await import("./cloud/search.js")).downsample,
  compare: async () => (await import("./commands/compare.js")).compare,
  convert: async () => (await import("./commands/convert.js")).convert,
  run: async () => (await import("./commands/run.js")).define,
  info: async () => (await import("./commands/info.js")).define,
  doctor: async () => (await import("./commands/doctor.js")).define,
  worker: async () => (await import("./commands/worker.js")).define,
  view: async () => (await import("./commands/view.js")).define,
};

async function createProgram(asked: string): Promise<Command> {
  const manifest = readFileSync(new URL("../../package.json", import.meta.url), "utf8");
  const program = new Command("vicinal")
    .description("Connected components, exact distances and point-cloud search.")
    .version((JSON.parse(manifest) as { version: string }).version)
    .showHelpAfterError("Add --help to see the usage.")
    .configureOutput({ outputError: (text, write) => write(withoutPasswords(text)) })
    .hook("preAction", (_, command) => setWording((error) => error.wordedWith(namerOf(command))))
    .hook("preAction", (_, command) => expandWildcards(command.processedArgs))
    .exitOverride();
  for (const name of Object.hasOwn(COMMANDS, asked) ? [asked] : Object.keys(COMMANDS)) {
    const definition = await COMMANDS[name]();
    if (typeof definition === "function") definition(program.command(name));
    else definePreset(program.command(name), definition);
  }
  return program;
}

// Neither a full disk nor a reader that has seen enough, as `head` has, stops the files from being written.
for (const stream of [process.stdout, process.stderr]) {
  let isTold = stream === process.stderr;
  stream.on("error", ({ code, message }: NodeJS.ErrnoException) => {
    if (code === "EPIPE") return;
    if (!isTold) printFailure(`cannot write to stdout (${message})`);
    isTold = true;
    process.exitCode = EXIT.failed;
  });
}

try {
  await (await createProgram(process.argv[2])).parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    if (error.exitCode !== 0) process.exitCode = EXIT.usage;
  } else reportFatal(error);
}
