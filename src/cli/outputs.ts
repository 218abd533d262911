// The files that a run will write: their names, checked before any work is done.
import { accessSync, constants, statSync } from "node:fs";
import { basename, dirname, extname, resolve } from "node:path";
import { VicinalError } from "vicinal";
import { type FileFormat, formatOf } from "vicinal/io";
import { EXIT, UsageError } from "./failure.js";

const KINDS = {
  grid: [(format) => format.writes.includes("grid"), ".tif, .nii.gz, .nii, .nrrd, .npy or .png"],
  cloud: [(format) => format.writes.includes("cloud"), ".ply, .las, .pcd, .csv, .xyz or .npy"],
  table: [(format) => format.name === "csv", ".csv or .tsv"],
  pairs: [(format) => ["csv", "npy"].includes(format.name), ".csv, .tsv or .npy"],
  picture: [(format) => format.name === "png", ".png"],
} satisfies Record<string, [(format: FileFormat) => boolean, string]>;

/** What each of a command's output flags writes. */
export type OutputKinds<Flag extends string> = Record<Flag, keyof typeof KINDS>;

const PLACEHOLDER = "{name}";

/** The input's name without its folder and its extension. */
function stemOf(input: string): string {
  const name = basename(resolve(input));
  const known = formatOf(name)?.extension;
  return name.slice(0, name.length - (known ? known.length + 1 : extname(name).length));
}

export function pathFor(pattern: string, input: string): string {
  return pattern.split(PLACEHOLDER).join(stemOf(input));
}

/** The same for every name of one file. */
function identityOf(path: string): string {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return resolve(path);
  }
}

export function refuseOverwriting(inputs: readonly string[], outputs: readonly string[]): void {
  const identities = new Set(inputs.map(identityOf));
  const clash = outputs.find((output) => identities.has(identityOf(output)));
  if (clash) {
    throw new UsageError(`${clash} is an input, which is never overwritten: choose another name`);
  }
}

function checkFolder(path: string): void {
  try {
    accessSync(dirname(path), constants.W_OK);
  } catch {
    throw new VicinalError(
      "invalid-input",
      `cannot write ${path}: make the folder ${dirname(path)}, or choose one that you may write to`,
    );
  }
}

/** All paths that the flags stand for. Only a table may take the rows of several inputs. */
export function planOutputs<Flag extends string>(
  kinds: OutputKinds<Flag>,
  patterns: Partial<Record<Flag, string>>,
  inputs: readonly string[],
): string[] {
  const paths = (Object.keys(kinds) as Flag[]).flatMap((flag) => {
    const pattern = patterns[flag];
    if (pattern === undefined) return [];
    const [accepts, extensions] = KINDS[kinds[flag]];
    const format = formatOf(pattern);
    if (!format || !accepts(format)) {
      throw new UsageError(`--${flag} cannot write ${pattern}: use ${extensions}`);
    }
    if (inputs.length > 1 && kinds[flag] !== "table" && !pattern.includes(PLACEHOLDER)) {
      throw new UsageError(
        `--${flag} names one file for ${inputs.length} inputs: put ${PLACEHOLDER} in it, ` +
          `as in "out/${PLACEHOLDER}.${format.extension}"`,
      );
    }
    const each = inputs.map((input) => pathFor(pattern, input));
    return kinds[flag] === "table" ? [...new Set(each)] : each;
  });
  const seen = new Set<string>();
  for (const path of paths) {
    if (seen.has(identityOf(path))) {
      throw new UsageError(`two results would both be written to ${path}: name them apart`);
    }
    seen.add(identityOf(path));
    checkFolder(path);
  }
  return paths;
}

const SIGNALS = ["SIGINT", "SIGTERM"];

/**
 * An orderly exit removes a half-written file, and a signal's default does not. At other times the
 * default is better, because it also stops a computation that never yields.
 */
export async function exitCleanlyDuring(write: () => Promise<void>): Promise<void> {
  const exit = (): never => process.exit(EXIT.interrupted);
  for (const signal of SIGNALS) process.on(signal, exit);
  try {
    await write();
  } finally {
    for (const signal of SIGNALS) process.off(signal, exit);
  }
}
