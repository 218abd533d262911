import type { Command } from "commander";
import { textOf } from "../../io/binary/bytes.js";
import { readRange } from "../../io/binary/source.js";
import { withFile } from "../../node/file-source.js";
import { checkPipeline } from "../../pipeline/check.js";
import { misuse, worded } from "../../pipeline/errors.js";
import { MANY_INPUTS } from "../../presets/preset.js";
import { BATCH_FLAGS, CHUNK_FLAGS, RUN_FLAGS, SUMMARY_FLAGS } from "../../presets/run-flags.js";
import { addFlags, givenOf, namerOf } from "../flags.js";
import { checkSummary } from "../preset.js";
import { runJobs } from "../run/jobs.js";

const FLAGS = {
  "Beyond memory, for Zarr and tiles": CHUNK_FLAGS,
  Everywhere: { ...SUMMARY_FLAGS, ...BATCH_FLAGS, ...RUN_FLAGS },
};

const LONGEST_FILE = 2 ** 26;

async function readPipeline(path: string): Promise<unknown> {
  const bytes = await withFile(path, [], (source) =>
    source.size <= LONGEST_FILE
      ? readRange(source)
      : Promise.reject(
          misuse(`${path} is too long for a pipeline: name the pipeline before the inputs`),
        ),
  );
  try {
    return JSON.parse(textOf(bytes));
  } catch (error) {
    throw misuse(`${path} is no pipeline, since it is not JSON: ${(error as Error).message}`);
  }
}

export function define(command: Command): void {
  command
    .summary("run a pipeline file on each input")
    .description(
      `Runs the steps of a pipeline, such as --save-pipeline writes. Its paths are relative to the working folder.\n${MANY_INPUTS}`,
    )
    .argument("<pipeline>", "a JSON file")
    .argument("<inputs...>", "any files that the other commands read");
  addFlags(command, FLAGS).action(async (path: string, inputs: string[]) => {
    const flags = givenOf(command, FLAGS);
    const pipeline = await readPipeline(path);
    checkSummary(flags, inputs);
    await runJobs({
      pipeline,
      steps: checkPipeline(pipeline),
      pipelineFile: path,
      inputs,
      flags,
      mayUseChunks: true,
      word: (text) => worded(text, namerOf(command)),
    });
  });
}
