// The files of a pipeline whose caller reads and writes them, through functions.
import { invalidOption } from "../core/errors.js";
import { joinParts } from "../io/binary/bytes.js";
import { baseName, sourceOf } from "../io/binary/source.js";
import { formatOf } from "../io/formats.js";
import {
  decodeCloud,
  decodeGrid,
  encodeCloud,
  encodeGrid,
  encodeImage,
  encodeMesh,
  encodeOutlines,
} from "../io/index.js";
import { matrixFromSource, matrixToParts } from "../io/matrix.js";
import type { FileInput } from "../io/types.js";
import { type Files, type Guard, overwriting, twiceWritten } from "./files.js";
import { endingOf } from "./paths.js";

export interface FileFunctions {
  /** Gives the contents of the file of this path, or those of several slices. */
  read?: (
    path: string,
  ) => FileInput | readonly FileInput[] | Promise<FileInput | readonly FileInput[]>;
  write?: (path: string, bytes: Uint8Array<ArrayBuffer>) => unknown;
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
    case "mesh":
      return encodeMesh(output.mesh, { ...output.options, format });
    case "rows": {
      const text = await import("../io/formats/text/write.js");
      return joinParts(text.writeTable(output.batches, text.delimiterOf(formatOf(path)!)));
    }
    case "bytes":
      return joinParts(output.parts);
    case "outlines":
      return encodeOutlines(output.outlines, {
        format,
        like: output.like,
        properties: output.properties,
      });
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
