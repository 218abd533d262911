// Makes a command of a preset: its flags are turned into a pipeline, which the runner runs.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import { VicinalError, type Wording } from "../core/errors.js";
import { utf8 } from "../io/binary/bytes.js";
import { writeWhole } from "../node/whole-file.js";
import { checkPipeline } from "../pipeline/check.js";
import { defaultFiles } from "../pipeline/files.node.js";
import { endingOf, FORMATS } from "../pipeline/paths.js";
import { Chain } from "../presets/chain.js";
import { file } from "../presets/flags.js";
import type { Preset } from "../presets/preset.js";
import { BATCH_FLAGS, RUN_FLAGS, type RunFlags, SUMMARY_FLAGS } from "../presets/run-flags.js";
import { setWording, UsageError } from "./failure.js";
import { addFlags, givenOf, namerOf } from "./flags.js";
import { isFolder } from "./run/chunks.js";
import { runJobs } from "./run/jobs.js";

export function flagsOf({ flags }: Preset): Preset["flags"] {
  const savePipeline = file("json", "Also writes the command's pipeline, for vicinal run.");
  return { ...flags, Everywhere: { ...SUMMARY_FLAGS, ...BATCH_FLAGS, savePipeline, ...RUN_FLAGS } };
}

/**
 * The shell makes `-o *.tif` into `-o a.tif b.tif`, which names the first input as the output.
 * Nothing but its place before the other inputs tells that file from an earlier result.
 */
export function refuseForgottenName(flag: string, path: string, inputs: readonly string[]): void {
  const next = process.argv.find(
    (word, at) => process.argv[at - 1] === path && inputs.includes(word),
  );
  const ending = endingOf(path).toLowerCase();
  if (next === undefined || endingOf(next).toLowerCase() !== ending || !existsSync(path)) return;
  throw new UsageError(
    `${path} exists, and may be an input, as in "${flag} *${ending}": give ${flag} a name of its own or, to replace ${path}, put the inputs first`,
  );
}

export function checkSummary({ summary }: RunFlags, inputs: readonly string[]): void {
  if (summary === undefined) return;
  const [accepts, endings] = FORMATS.table;
  if (!accepts(summary)) throw new UsageError(`--summary cannot write ${summary}: use ${endings}`);
  refuseForgottenName("--summary", summary, inputs);
}

async function save(path: string, text: string, inputs: readonly string[]): Promise<void> {
  if (!/\.json$/i.test(path))
    throw new UsageError(`--save-pipeline cannot write ${path}: use .json`);
  const guard = defaultFiles.guard();
  guard.addInputs(inputs);
  guard.addOutputs([path]);
  await writeWhole(path, [utf8(text)]);
}

async function run(preset: Preset, command: Command): Promise<void> {
  const given = givenOf(command, flagsOf(preset));
  const [first, ...rest] = command.processedArgs as [string | string[], ...string[]];
  const [inputs, others] = preset.sortPaths?.([first].flat(), given) ?? [[first].flat(), rest];
  const chain = new Chain(given, { isFolder, resolve });
  const word = (text: VicinalError | Wording): string => chain.word(text, namerOf(command));
  setWording(word);
  await preset.build(chain, given, inputs, others);
  for (const [flag, path] of chain.outputs) refuseForgottenName(flag, path, inputs);
  checkSummary(given, inputs);
  // What runs is what is saved, so the two cannot differ.
  const text = chain.toText();
  const pipeline: unknown = JSON.parse(text);
  const steps = checkPipeline(pipeline);
  if (given.savePipeline) await save(given.savePipeline as string, text, [...inputs, ...others]);
  const readsTiles = steps[0].kind === "cloud" && inputs.some(isFolder);
  const mayUseChunks =
    Object.values(preset.flags).some((flags) => "scratch" in flags) || readsTiles;
  await runJobs({ pipeline, steps, inputs, flags: given, mayUseChunks, word });
}

export function definePreset(command: Command, preset: Preset): void {
  command.summary(preset.summary).description(preset.description);
  for (const [name, help] of Object.entries(preset.arguments)) command.argument(name, help);
  addFlags(command, flagsOf(preset)).action(() => run(preset, command));
}
