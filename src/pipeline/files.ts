// Where a pipeline's files come from and go to: the file system, or functions that the caller gives.
import type { CloudFile, ReadCloudOptions } from "../io/cloud-types.js";
import type { GridFile, ReadGridOptions } from "../io/types.js";
import { misuse, type PipelineError } from "./errors.js";
import type { Output } from "./job-files.js";

/** Remembers what a run reads and writes, and refuses as soon as one file is both. */
export interface Guard {
  addInputs(paths: readonly string[]): void;
  addOutputs(paths: readonly string[]): void;
  /** No input so far is a folder, or might be one. */
  readonly hasOnlyFiles?: boolean;
}

export interface Files {
  /** A path without its folder. */
  nameOf(path: string): string;
  readGrid(path: string, options: ReadGridOptions): Promise<GridFile>;
  readCloud(path: string, options: ReadCloudOptions): Promise<CloudFile>;
  readMatrix(path: string): Promise<number[][]>;
  write(path: string, output: Exclude<Output, { kind: "table" }>, threads?: number): Promise<void>;
  /** Checks `paths`, and runs `work`. What that writes to them appears only if it succeeds. */
  together<Result>(paths: readonly string[], work: () => Promise<Result>): Promise<Result>;
  guard(): Guard;
}

export function overwriting(path: string, verb = "is"): PipelineError {
  return misuse(`${path} ${verb} an input, which is never overwritten: choose another name`);
}

export function twiceWritten(path: string): PipelineError {
  return misuse(`two results would both be written to ${path}: name the outputs apart`);
}
