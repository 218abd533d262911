// A lock that keeps two submitters out of one run. Each writes a file with its own name and then
// looks for others. Two that start together may both be refused, but they never both continue.
import * as fs from "node:fs";
import { join } from "node:path";
import { invalid } from "../core/errors.js";
import { refuseOn } from "./file-source.js";
import { isRunning, ownedName, ownerOf } from "./owners.js";

/**
 * A claim is renewed at the first interval and expires after the second, because a process on
 * another machine cannot be asked whether it is alive.
 */
const [RENEWAL_SECONDS, LAPSE_SECONDS] = [5, 60];

/** Claims the folder, and returns a function that releases it. */
export function claimFolder(folder: string): () => void {
  const own = ownedName("claim");
  const path = join(folder, own);
  const timeOf = (name: string): number =>
    fs.statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? -Infinity;
  try {
    fs.writeFileSync(path, "\n");
  } catch (error) {
    refuseOn("write", folder)(error);
  }
  for (const name of fs.readdirSync(folder)) {
    const owner = ownerOf(name, "claim");
    if (!owner || name === own) continue;
    // Both times are the file system's, so the machines' clocks need not agree.
    const isFresh = timeOf(own) - timeOf(name) < 1000 * LAPSE_SECONDS;
    if (!isFresh || isRunning(owner) === false) continue;
    fs.rmSync(path);
    throw invalid(
      `process ${owner.pid} on ${owner.machine.split("~")[0]} is at work in ${folder}: let it finish, or choose another output. ` +
        `If it has died, try again in ${LAPSE_SECONDS} seconds`,
    );
  }
  // A renewal that fails only lets the claim lapse.
  const renew = (): void => fs.writeFile(path, "\n", { flag: "r+" }, () => {});
  const timer = setInterval(renew, 1000 * RENEWAL_SECONDS).unref();
  return () => {
    clearInterval(timer);
    fs.rmSync(path, { force: true });
  };
}
