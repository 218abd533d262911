// Which files `compare` pairs: two that it is given, or many by their names.
import { existsSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { formatOf } from "../io/formats.js";
import { holdsZarr } from "../node/zarr/detect.js";
import { endingOf, isZarrName, NAME_PLACEHOLDERS, pathFor } from "../pipeline/paths.js";
import { UsageError } from "./failure.js";
import { isFolder } from "./run/chunks.js";

/** A file of these formats is a whole case, and hardly ever one slice of a volume. */
const CASE_FORMATS = /^(nifti|nrrd|metaimage|mrc)$/;

const isPlainFolder = (path: string): boolean => isFolder(path) && !holdsZarr(path);

/** In order of name. A table or a text beside them is no case. */
function casesIn(folder: string): string[] {
  const isCase = (name: string): boolean =>
    isZarrName(name) || !/^(csv|xyz)$/.test(formatOf(name)?.name ?? "csv");
  const names = readdirSync(folder).filter((name) => !name.startsWith(".") && isCase(name));
  return names.sort().map((name) => join(folder, name));
}

/** Gives the true files, and the path of their partners, which may hold {name}. */
export function pairedPaths(paths: string[], pattern: string | undefined): [string[], [string]] {
  const [first, second] = paths;
  if (pattern === undefined) {
    if (paths.length !== 2)
      throw new UsageError(
        'give two files to compare, or the true ones and --with "found/{name}.nii.gz"',
      );
    const cases = paths.every(isPlainFolder) ? casesIn(first) : [];
    const areCases =
      cases.length > 0 && cases.every((path) => CASE_FORMATS.test(formatOf(path)?.name ?? ""));
    return areCases ? pairedPaths([first], second) : [[first], [second]];
  }
  const hasName = pattern.match(NAME_PLACEHOLDERS) !== null;
  // A folder of slices is one case, and then has a partner of its own name.
  const isOneCase = (): boolean => {
    if (!hasName) return !isPlainFolder(pattern);
    return pattern.includes("{name}") && existsSync(pathFor(pattern, basename(resolve(first))));
  };
  const isListed = paths.length === 1 && isPlainFolder(first) && !isOneCase();
  const inputs = isListed ? casesIn(first) : paths;
  if (inputs.length === 0) throw new UsageError(`${first} holds no file to compare`);
  const namesFolder = !hasName && isPlainFolder(pattern);
  return [inputs, [namesFolder ? join(pattern, `{name}${endingOf(inputs[0])}`) : pattern]];
}
