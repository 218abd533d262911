import type { Command } from "commander";
import { described, whole } from "../../core/declarations.js";
import { file, flagOf } from "../../presets/flags.js";
import { ENGINE_FLAGS, MACHINE_FLAGS, RUN_FLAGS, type RunFlags } from "../../presets/run-flags.js";
import { printable } from "../failure.js";
import { addFlags } from "../flags.js";
import { budgetOf, loadChunked, machineOptions } from "../run/chunks.js";
import { interruption } from "../run/interruption.js";

const FLAGS = {
  Options: {
    queue: file("url", "The server, as redis://host:6379 or, for TLS, rediss://.", {
      isRequired: true,
    }),
    root: file("folder", "Reads and writes only under this folder.", { isRequired: true }),
    ...MACHINE_FLAGS,
    backend: flagOf(ENGINE_FLAGS.backend, { help: "The engine. With auto it is the CPU." }),
    threads: described(whole(1, 1024), "The same as --workers."),
    quiet: flagOf(RUN_FLAGS.quiet, { help: "Prints nothing but a final error." }),
  },
};

async function serve(flags: RunFlags & { queue: string; root: string }): Promise<void> {
  budgetOf(flags);
  const { runWorker } = await loadChunked();
  const { signal, release } = interruption();
  const { queue, root, quiet } = flags;
  const onNotice = (text: string): void => {
    if (!quiet) process.stderr.write(`${printable(text)}\n`);
  };
  await runWorker({ ...machineOptions(flags), queue, root, signal, onNotice }).finally(release);
}

export function define(command: Command): void {
  command
    .summary("run the tasks of a queue on this machine")
    .description(
      "Runs the tasks that other commands submit with --queue.\nCtrl-C lets the running tasks finish, and then ends it.",
    );
  addFlags(command, FLAGS).action(serve);
}
