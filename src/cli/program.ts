// Parses the command line, and runs the command.
import { Command, CommanderError } from "commander";
import { packageVersion } from "../node/version.js";
import { COMMANDS } from "./commands.js";
import { EXIT, printFailure, reportFatal, setWording, withoutPasswords } from "./failure.js";
import { namerOf } from "./flags.js";
import { definePreset } from "./preset.js";
import { expandWildcards } from "./wildcards.js";

async function createProgram(asked: string): Promise<Command> {
  const program = new Command("vicinal")
    .description(
      "Finds connected components, distance transforms, skeletons and meshes in images and volumes. " +
        "Searches point clouds and processes surveys. Runs pipelines on one file or on a batch of files.",
    )
    .version(packageVersion())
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

/** Neither a full disk nor a reader that has seen enough, as `head` has, stops the files from being written. */
function watchOutput(stream: NodeJS.WriteStream): void {
  let isTold = stream === process.stderr;
  stream.on("error", ({ code, message }: NodeJS.ErrnoException) => {
    if (code === "EPIPE") return;
    if (!isTold) printFailure(`cannot write to stdout (${message})`);
    isTold = true;
    process.exitCode = EXIT.failed;
  });
}

export async function main(): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) watchOutput(stream);
  try {
    await (await createProgram(process.argv[2])).parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) reportFatal(error);
    else if (error.exitCode !== 0) process.exitCode = EXIT.usage;
  }
}
