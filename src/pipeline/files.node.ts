// The files of a pipeline in Node, by path.
import {
  accessSync,
  type BigIntStats,
  constants,
  lstatSync,
  realpathSync,
  statSync,
} from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { invalid, isVicinalError } from "../core/errors.js";
import {
  readCloud,
  readGrid,
  readMatrix,
  writeCloud,
  writeGrid,
  writeImage,
  writeMatrix,
  writeMesh,
  writeOutlines,
  writeTable,
  writeTogether,
} from "../node/index.js";
import { writeWhole } from "../node/whole-file.js";
import { type Files, type Guard, overwriting, twiceWritten } from "./files.js";

/** The same for every name of one file. */
function identityOf(path: string): string {
  try {
    const facts = statSync(path, { bigint: true, throwIfNoEntry: false });
    return facts ? `${facts.dev}:${facts.ino}` : resolve(path);
  } catch {
    return resolve(path);
  }
}

function linkFactsOf(path: string): BigIntStats | undefined {
  try {
    return lstatSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

function checkFolder(path: string): void {
  try {
    accessSync(dirname(path), constants.W_OK);
  } catch {
    throw invalid(
      `cannot write ${path}: make the folder ${dirname(path)}, or choose one that you may write to`,
    );
  }
}

/** An output that is a folder is replaced whole, so it must not hold an input either. */
function guard(): Guard {
  const [verbs, outputs, folders] = [
    new Map<string, string>(),
    new Map<string, string>(),
    new Set<string>(),
  ];
  const protect = (identity: string, verb: string): void => {
    if (outputs.has(identity)) throw overwriting(outputs.get(identity)!, verb);
    verbs.set(identity, verb);
  };
  const protectHolders = (folder: string): void => {
    if (folders.has(folder)) return;
    folders.add(folder);
    protect(identityOf(folder), "holds");
    protectHolders(dirname(realpathSync(folder)));
  };
  const known = new Set<string>();
  let hasOnlyFiles = true;
  return {
    get hasOnlyFiles() {
      return hasOnlyFiles;
    },
    addInputs(paths) {
      for (const path of paths) {
        const full = resolve(path);
        if (known.has(full)) continue;
        known.add(full);
        // This one call tells all about most files.
        const facts = linkFactsOf(path);
        const isPlain = facts && !facts.isSymbolicLink();
        hasOnlyFiles &&= !facts || facts.isFile();
        protect(isPlain ? `${facts.dev}:${facts.ino}` : identityOf(path), "is");
        try {
          if (facts) protectHolders(dirname(isPlain ? full : realpathSync(path)));
        } catch (error) {
          // A file that cannot be reached is reported by the job that reads it.
          if (isVicinalError(error)) throw error;
        }
      }
    },
    addOutputs(paths) {
      for (const path of paths) {
        const identity = identityOf(path);
        if (verbs.has(identity)) throw overwriting(path, verbs.get(identity));
        if (outputs.has(identity)) throw twiceWritten(path);
        outputs.set(identity, path);
        checkFolder(path);
      }
    },
  };
}

function write(
  path: string,
  output: Parameters<Files["write"]>[1],
  threads?: number,
): Promise<void> {
  switch (output.kind) {
    case "grid":
      return writeGrid(path, output.grid, { ...output.options, threads });
    case "cloud":
      return writeCloud(path, output.cloud, { ...output.options, threads });
    case "mesh":
      return writeMesh(path, output.mesh, { ...output.options, threads });
    case "rows":
      return writeTable(path, output.batches, { threads });
    case "bytes":
      return writeWhole(path, output.parts);
    case "outlines":
      return writeOutlines(path, output.outlines, {
        like: output.like,
        properties: output.properties,
        threads,
      });
    case "picture":
      return writeImage(path, output.image, { threads });
    case "matrix":
      return writeMatrix(path, output.matrix);
  }
}

export const defaultFiles: Files = {
  nameOf: (path) => basename(resolve(path)),
  ...{ readGrid, readCloud, readMatrix, write, guard },
  together: writeTogether,
};
