// Manages the folders `OUTPUT.partial-HASH`, which hold filtered grids until the next call has read
// them.
import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { liesIn, truePath } from "../node/confinement.js";
import { removeAtOnce } from "../node/drafts.js";
import { clearEntries, isAbandoned, ownerOf } from "../node/owners.js";

function isInUse(folder: string): boolean {
  return readdirSync(folder).some((name) => {
    const owner = ownerOf(name, "claim");
    return owner && !isAbandoned(join(folder, name), owner);
  });
}

/** Removes the stores that interrupted runs with other filters left beside a finished `output`. */
export function removeStaleStores(output: string, inputs: readonly string[]): void {
  const target = truePath(output);
  clearEntries(dirname(target), (path, name) => {
    if (/^(.*)\.partial-[0-9a-f]{16}$/.exec(name)?.[1] !== basename(target)) return;
    if (!inputs.some((input) => liesIn(path, input)) && !isInUse(path)) removeAtOnce(path);
  });
}
