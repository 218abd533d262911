// The files that a run will write: their names, checked before any work is done.
import { accessSync, constants, existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, extname, resolve } from "node:path";
import { VicinalError } from "vicinal";
import { type FileKind, formatOf } from "vicinal/io";
import { writeTogether } from "vicinal/node";
import { EXIT, UsageError } from "./failure.js";

const CLOUD_ENDINGS = ".ply, .las, .laz, .pcd, .csv, .xyz or .npy";
const ZARR_ENDING = /(\.ome)?\.zarr[/\\]*$/i;

export function isZarrName(path: string): boolean {
  return ZARR_ENDING.test(path);
}

const writes = (path: string, kind: FileKind): boolean => !!formatOf(path)?.writes.includes(kind);

const KINDS = {
  grid: [
    (path) => writes(path, "grid") || isZarrName(path),
    ".tif, .nii.gz, .nii, .nrrd, .mha, .mrc, .npy, .png or .zarr",
  ],
  cloud: [(path) => writes(path, "cloud"), CLOUD_ENDINGS],
  annotated: [
    (path) => writes(path, "cloud") && !/^(pts|kitti)$/.test(formatOf(path)!.name),
    CLOUD_ENDINGS,
  ],
  either: [
    (path) => writes(path, "grid") || writes(path, "cloud") || isZarrName(path),
    `a grid's ending, such as .tif, .nii.gz or .zarr, or ${CLOUD_ENDINGS}`,
  ],
  matrix: [(path) => /\.txt$/i.test(path), ".txt"],
  tiles: [(path) => !formatOf(path) && !isZarrName(path), "a folder's name for a folder of tiles"],
  table: [(path) => formatOf(path)?.name === "csv", ".csv or .tsv"],
  pairs: [(path) => /^(csv|npy)$/.test(formatOf(path)?.name ?? ""), ".csv, .tsv or .npy"],
  outlines: [(path) => /\.((geo)?json|svg)$/i.test(path), ".geojson or .svg"],
  picture: [(path) => formatOf(path)?.name === "png", ".png"],
} satisfies Record<string, [(path: string) => boolean, string]>;

/** What each of a command's output flags writes. */
export type OutputKinds<Flag extends string> = Record<Flag, keyof typeof KINDS>;

const PLACEHOLDER = "{name}";
/** Also `{name/_D/_F}`, which is the name with its last "_D" replaced by "_F". */
const PLACEHOLDERS = /\{name(?:\/([^/{}]+)\/([^/{}]*))?\}/g;

function endingOf(name: string): string {
  const known = formatOf(name)?.extension;
  return known ? `.${known}` : (ZARR_ENDING.exec(name)?.[0] ?? extname(name));
}

/** The input's name without its folder and its extension. */
function stemOf(input: string): string {
  const name = basename(resolve(input));
  return name.slice(0, name.length - endingOf(name).length);
}

export function pathFor(pattern: string, input: string): string {
  const stem = stemOf(input);
  return pattern.replace(PLACEHOLDERS, (placeholder, from?: string, to?: string) => {
    if (from === undefined) return stem;
    const at = stem.lastIndexOf(from);
    if (at < 0) {
      throw new UsageError(`${input} has no "${from}" for ${placeholder} to replace: leave it out`);
    }
    return stem.slice(0, at) + to + stem.slice(at + from.length);
  });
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

/** Every folder that one of these paths lies in, however deep. */
function foldersAbove(paths: readonly string[]): string[] {
  const folders = new Set(paths.filter(existsSync).map((path) => dirname(realpathSync(path))));
  for (const folder of folders) folders.add(dirname(folder));
  return [...folders];
}

/** An output that is a folder is replaced whole, so it must not hold an input either. */
export function refuseOverwriting(inputs: readonly string[], outputs: readonly string[]): void {
  for (const [verb, paths] of Object.entries({ is: inputs, holds: foldersAbove(inputs) })) {
    const identities = new Set(paths.map(identityOf));
    const clash = outputs.find((output) => identities.has(identityOf(output)));
    if (clash) {
      throw new UsageError(
        `${clash} ${verb} an input, which is never overwritten: choose another name`,
      );
    }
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

/**
 * The shell makes `-o *.tif` into `-o a.tif b.tif`, which names the first input as the output.
 * Nothing but its place before the other inputs tells that file from an earlier result.
 */
function refuseForgottenName(flag: string, path: string, inputs: readonly string[]): void {
  const next = process.argv.find(
    (word, i) => process.argv[i - 1] === path && inputs.includes(word),
  );
  const ending = endingOf(path).toLowerCase();
  if (next === undefined || endingOf(next).toLowerCase() !== ending || !existsSync(path)) return;
  throw new UsageError(
    `${path} exists, and may be an input, as in "--${flag} *${ending}": give --${flag} a name of ` +
      `its own or, to replace ${path}, put the inputs first`,
  );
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
    refuseForgottenName(flag, pattern, inputs);
    const [accepts, extensions] = KINDS[kinds[flag]];
    if (!accepts(pattern)) {
      throw new UsageError(`--${flag} cannot write ${pattern}: use ${extensions}`);
    }
    if (inputs.length > 1 && kinds[flag] !== "table" && !pattern.match(PLACEHOLDERS)) {
      throw new UsageError(
        `--${flag} names one file for ${inputs.length} inputs: put ${PLACEHOLDER} in it, ` +
          `as in "out/${PLACEHOLDER}${endingOf(pattern)}"` +
          (kinds[flag] === "grid" ? ", or name their folder if they are slices of one volume" : ""),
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

export const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

export type Write = () => Promise<void>;

/**
 * Checks `paths`, runs `work`, and then makes the writes that it has listed: all of them or none.
 * During those a signal leads to an orderly exit, which removes the drafts. Before them its default
 * is better, because that also stops a computation that never yields.
 */
export async function writeAfter<Result>(
  paths: readonly string[],
  work: (writes: Write[]) => Promise<Result>,
): Promise<Result> {
  const exit = (): never => process.exit(EXIT.interrupted);
  try {
    return await writeTogether(paths, async () => {
      const writes: Write[] = [];
      const result = await work(writes);
      for (const signal of SIGNALS) process.on(signal, exit);
      for (const write of writes) await write();
      return result;
    });
  } finally {
    for (const signal of SIGNALS) process.off(signal, exit);
  }
}
