// Decides which existing folders a result may replace.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { invalid } from "../core/errors.js";
import { liesIn } from "./confinement.js";

/** The name of the file that lists the tiles in a folder that vicinal wrote. */
export const TILE_LIST = "vicinal.json";
export const TILE_LIST_VERSION = 1;

/** The entries that an earlier result in this folder consists of. */
function ownEntries(path: string): string[] {
  const jsonIn = (name: string): { tiles: string[]; attributes?: { vicinal?: unknown } } =>
    JSON.parse(readFileSync(join(path, name), "utf8"));
  try {
    if (existsSync(join(path, TILE_LIST))) return [TILE_LIST, ...jsonIn(TILE_LIST).tiles];
    return jsonIn("zarr.json").attributes?.vicinal ? ["zarr.json", "c", "0"] : [];
  } catch {
    return [];
  }
}

/** Only an empty folder or an earlier result is ever replaced, and never an input. */
export function checkReplaceable(path: string, inputs: readonly string[]): void {
  const input = inputs.find((other) => liesIn(path, other) || liesIn(other, path));
  if (input) {
    throw invalid(
      `${path} overlaps the input ${input}, which is never changed: choose another name`,
    );
  }
  if (!existsSync(path)) return;
  const own = new Set([".DS_Store", ...ownEntries(path)]);
  if (!statSync(path).isDirectory() || readdirSync(path).some((name) => !own.has(name))) {
    throw invalid(`${path} holds something other than an earlier result: choose another name`);
  }
}
