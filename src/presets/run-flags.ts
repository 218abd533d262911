// The flags of every command that works on files, and those for data beyond memory.
import {
  choice,
  described,
  flag,
  list,
  type OptionsOf,
  orElse,
  whole,
} from "../core/declarations.js";
import { file } from "./flags.js";

export const ENGINE_FLAGS = {
  backend: described(
    orElse(choice("auto", "cpu", "gpu"), "auto"),
    "The engine. With auto it is the one that is expected to finish first, start-up included.",
  ),
  threads: described(whole(1), "The CPU threads. The default is all cores."),
};

export const RUN_FLAGS = {
  ...ENGINE_FLAGS,
  json: described(flag(), "Prints one JSON object a line, one for each input."),
  quiet: { ...described(flag(), "Prints no progress, hints or summary."), short: "q" },
};

export const SUMMARY_FLAGS = {
  summary: file("csv", "Writes one row for each input, with its facts, its hints or its error."),
  resume: described(
    flag(),
    "Skips the inputs that the same command had finished when it was interrupted.",
  ),
};

export const MACHINE_FLAGS = {
  memory: file(
    "size",
    "The budget of all processes together, such as 2GB. The default is half the machine's memory.",
  ),
  workers: described(whole(1, 1024), "The most tasks at a time. The default is one a core."),
};

/** These serve both for many inputs and for data beyond memory. */
export const BATCH_FLAGS = {
  memory: MACHINE_FLAGS.memory,
  queue: file("url", "Hands the work to the workers of a server, such as redis://host:6379."),
};

export const SCALE_FLAGS = {
  workers: MACHINE_FLAGS.workers,
  scratch: file("folder", "Where a run without a grid or tiles to write keeps its state."),
};

export const CHUNK_FLAGS = {
  ...SCALE_FLAGS,
  chunks: {
    ...described(list(whole(1)), "The output's chunks, and the unit of work."),
    placeholder: "z,y,x",
  },
};

export type RunFlags = OptionsOf<typeof RUN_FLAGS> & {
  summary?: string;
  resume?: boolean;
  memory?: string;
  workers?: number;
  queue?: string;
  scratch?: string;
  chunks?: readonly number[];
};
