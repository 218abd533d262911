import { access, constants } from "node:fs/promises";
import { dirname } from "node:path";
import { invalid, show } from "../core/errors.js";
import { liesIn, truePath } from "./confinement.js";
import { holdDrafts } from "./drafts.js";
import { refuseOn, toPath } from "./file-source.js";
import { checkReplaceableFile } from "./whole-file.js";
import { checkReplaceable } from "./whole-folder.js";
import { holdsZarr, namesZarr } from "./zarr/detect.js";

/**
 * Checks that `paths` can be written, and then runs `work`. What the writers of this module write to
 * those paths appears when `work` has succeeded, and if it fails they stay as they were.
 */
export async function writeTogether<T>(
  paths: readonly (string | URL)[],
  work: () => Promise<T>,
): Promise<T> {
  if (!Array.isArray(paths) || typeof work !== "function") {
    throw invalid(
      `writeTogether takes a list of paths and a function, but got ${show(paths)} and ${show(work)}`,
    );
  }
  const names = paths.map(toPath);
  for (const [at, path] of names.entries()) {
    const holder = names.find((other, i) => i !== at && liesIn(other, path));
    if (holder) throw invalid(`${path} and ${holder} overlap: name them apart`);
    await access(dirname(truePath(path)), constants.W_OK).catch(refuseOn("write", path));
    if (namesZarr(path) || holdsZarr(path)) checkReplaceable(path, []);
    else await checkReplaceableFile(path, []);
  }
  return holdDrafts(names, work);
}
