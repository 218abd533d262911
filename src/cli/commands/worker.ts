import { type Command, Option } from "commander";
import { printable } from "../failure.js";
import {
  addMachineFlags,
  interruption,
  loadChunked,
  type MachineFlags,
  machineOptions,
} from "../scale.js";
import { whole } from "../values.js";

interface Flags extends MachineFlags {
  queue: string;
  root: string;
  quiet?: boolean;
}

async function serve(flags: Flags): Promise<void> {
  const { runWorker } = await loadChunked(flags);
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
      "Runs the tasks that label, distance and cluster submit with --queue.\n" +
        "Ctrl-C lets the running tasks finish, and then ends it.",
    )
    .requiredOption("--queue <url>", "the server, as redis://host:6379 or, for TLS, rediss://")
    .requiredOption("--root <folder>", "read and write only under this folder");
  addMachineFlags(command)
    .addOption(
      new Option("--backend <name>", "auto is the CPU")
        .choices(["auto", "cpu", "gpu"])
        .default("auto"),
    )
    .option("--threads <n>", "the same as --workers", whole(1, 1024))
    .option("-q, --quiet", "print nothing but a final error")
    .action(serve);
}
