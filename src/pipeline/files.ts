// Where a pipeline's files come from and go to: the file system, or functions that the caller gives.
import { invalidOption } from "../core/errors.js";
import { joinParts } from "../io/binary/bytes.js";
import { baseName, sourceOf } from "../io/binary/source.js";
import type { CloudFile, ReadCloudOptions } from "../io/cloud-types.js";
import { formatOf } from "../io/formats.js";
import {
  decodeCloud,
  decodeGrid,
  encodeCloud,
  encodeGrid,
  encodeImage,
  encodeOutlines,
} from "../io/index.js";
import { matrixFromSource, matrixToParts } from "../io/matrix.js";
import type { FileInput, GridFile, ReadGridOptions } from "../io/types.js";
import { misuse, PipelineError } from "./errors.js";
import type { Output } from "./job-files.js";
import { endingOf } from "./paths.js";

export type Write = () => Promise<void>;

/** Remembers what a run reads and writes, and refuses as soon as one file is both. */
export interface Guard {
  addInputs(paths: readonly string[]): void;
  addOutputs(paths: readonly string[]): void;
}

export interface Files {
  /** A path without its folder. */
  nameOf(path: string): string;
  readGrid(path: string, options: ReadGridOptions): Promise<GridFile>;
  readCloud(path: string, options: ReadCloudOptions): Promise<CloudFile>;
  readMatrix(path: string): Promise<number[][]>;
  write(path: string, output: Exclude<Output, { kind: "table" }>): Promise<void>;
  /** Checks `paths`, and runs `work`. What that writes to them appears only if it succeeds. */
  together<Result>(paths: readonly string[], work: () => Promise<Result>): Promise<Result>;
  guard(): Guard;
}

export interface FileFunctions {
  /** Gives the contents of the file of this path, or those of several slices. */
  read?: (
    path: string,
  ) => FileInput | readonly FileInput[] | Promise<FileInput | readonly FileInput[]>;
  write?: (path: string, bytes: Uint8Array<ArrayBuffer>) => unknown;
}

export function overwriting(path: string, verb = "is"): PipelineError {
  return misuse(`${path} ${verb} an input, which is never overwritten: choose another name`);
}

export function twiceWritten(path: string): PipelineError {
  return misuse(`two results would both be written to ${path}: name them apart`);
}

function guardByName(): Guard {
  const [inputs, outputs] = [new Set<string>(), new Set<string>()];
  const add = (paths: readonly string[], own: Set<string>, others: Set<string>): void => {
    for (const path of paths) {
      if (others.has(path)) throw overwriting(path);
      if (own === outputs && own.has(path)) throw twiceWritten(path);
      own.add(path);
    }
  };
  return {
    addInputs: (paths) => add(paths, inputs, outputs),
    addOutputs: (paths) => add(paths, outputs, inputs),
  };
}

async function encode(
  path: string,
  output: Parameters<Files["write"]>[1],
): Promise<Uint8Array<ArrayBuffer>> {
  const format = endingOf(path).slice(1);
  switch (output.kind) {
    case "grid":
      return encodeGrid(output.grid, { ...output.options, format });
    case "cloud":
      return encodeCloud(output.cloud, { ...output.options, format });
    case "rows": {
      const text = await import("../io/formats/text/write.js");
      return joinParts(text.writeTable(output.batches, text.delimiterOf(formatOf(path)!)));
    }
    case "bytes":
      return joinParts(output.parts);
    case "outlines":
      return encodeOutlines(output.outlines, { format, like: output.like });
    case "picture":
      return encodeImage(output.image);
    case "matrix":
      return joinParts(matrixToParts(output.matrix));
  }
}

export function filesOf({ read, write }: FileFunctions): Files {
  const needs = (option: string): never => {
    throw invalidOption(option, "is needed for this pipeline's paths: give a function");
  };
  // A name tells the formats that have no signature.
  const contentsOf = async (path: string): Promise<FileInput | readonly FileInput[]> => {
    const contents = await (read ?? needs("read"))(path);
    return Array.isArray(contents) || contents instanceof File
      ? contents
      : new File([contents as BlobPart], path);
  };
  return {
    nameOf: baseName,
    readGrid: async (path, options) => decodeGrid(await contentsOf(path), options),
    readCloud: async (path, options) => decodeCloud((await contentsOf(path)) as FileInput, options),
    readMatrix: async (path) => matrixFromSource(sourceOf((await contentsOf(path)) as FileInput)),
    write: async (path, output) =>
      void (await (write ?? needs("write"))(path, await encode(path, output))),
    together: (paths, work) => (paths.length > 0 && !write ? needs("write") : work()),
    guard: guardByName,
  };
}
