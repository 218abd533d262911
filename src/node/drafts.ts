// A result is written as a draft in a hidden folder beside its destination, and then renamed, so
// that it appears atomically.
import { existsSync, mkdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { PROCESS_GATE, truePath } from "./confinement.js";
import { flushFolder, renamePatiently } from "./durable.js";
import { refuseOn } from "./file-source.js";
import { clearEntries, isAbandoned, ownedName, ownerOf, removeTree } from "./owners.js";

interface Draft {
  /** The destination, as the caller gave it. */
  readonly path: string;
  readonly target: string;
  /** The hidden folder, which holds the draft as `new` and the file that it replaced as `old`. */
  readonly holder: string;
}

const unfinished = new Set<Draft>();

/**
 * For each destination that `holdDrafts` covers, the list of drafts that will be published
 * together.
 */
const waiting = new Map<string, Draft[]>();

/**
 * The folders that have been cleared of stale drafts. A batch may write thousands of files into
 * one, which is listed only once.
 */
const cleared = new Set<string>();

function removeAbandonedDrafts(folder: string): void {
  if (cleared.has(folder)) return;
  cleared.add(folder);
  clearEntries(folder, (holder, name) => {
    const owner = ownerOf(name, "draft");
    if (!owner || !isAbandoned(holder, owner)) return;
    // If a process died between its two renames, this folder holds the only copy of the earlier
    // result.
    if (!["old", "new"].every((part) => existsSync(join(holder, part)))) removeTree(holder);
  });
}

/** Makes a hidden folder in `parent`. If this process is killed, a later one removes it. */
export function makeTemporaryFolder(parent: string): string {
  removeAbandonedDrafts(parent);
  const folder = join(parent, ownedName("draft"));
  mkdirSync(folder, { mode: 0o700 });
  return folder;
}

/** Renames a folder before it deletes it, so that no later run finds half of it. */
export function removeAtOnce(folder: string): void {
  removeAbandonedDrafts(dirname(folder));
  const remains = join(dirname(folder), ownedName("draft"));
  renamePatiently(folder, remains);
  removeTree(remains);
}

/** Removes a draft's folder, unless it holds an earlier result that could not be put back. */
function discard(draft: Draft): void {
  if (!existsSync(join(draft.holder, "old"))) removeTree(draft.holder);
  unfinished.delete(draft);
  if (unfinished.size === 0) process.off("exit", discardAll);
}

function discardAll(): void {
  unfinished.forEach(discard);
}

/**
 * Moves all drafts into place, or none. It is synchronous, so that no signal handler can run
 * between the moves.
 */
function publish(drafts: readonly Draft[]): void {
  const moves: [from: string, to: string][] = [];
  const move = (from: string, to: string): void => {
    renamePatiently(from, to);
    moves.push([from, to]);
  };
  for (const draft of drafts) {
    const { path, target, holder } = draft;
    try {
      // The last file is replaced by a single rename, since no later step can fail and need it
      // back.
      const keepsOld =
        existsSync(target) && (draft !== drafts.at(-1) || statSync(target).isDirectory());
      if (keepsOld) move(target, join(holder, "old"));
      move(join(holder, "new"), target);
    } catch (error) {
      for (const [from, to] of moves.reverse()) renamePatiently(to, from);
      refuseOn("write", path)(error);
    }
  }
  for (const { target, holder } of drafts) {
    flushFolder(dirname(target));
    removeTree(holder);
  }
}

/**
 * Calls `make` to write and flush a file or folder under a temporary name, and then moves that to
 * `path`.
 */
export async function writeDraft(
  path: string,
  make: (draft: string) => Promise<void>,
): Promise<void> {
  const target = truePath(PROCESS_GATE(path));
  let draft: Draft | undefined;
  try {
    draft = { path, target, holder: makeTemporaryFolder(dirname(target)) };
    if (unfinished.size === 0) process.on("exit", discardAll);
    unfinished.add(draft);
    await make(join(draft.holder, "new"));
    if (waiting.has(target)) return void waiting.get(target)!.push(draft);
    publish([draft]);
  } catch (error) {
    if (draft) discard(draft);
    return refuseOn("write", path)(error);
  }
  discard(draft);
}

/** Runs `work`, and publishes what it writes to `paths` only if it succeeds. */
export async function holdDrafts<T>(paths: readonly string[], work: () => Promise<T>): Promise<T> {
  const drafts: Draft[] = [];
  const targets = paths.map(truePath);
  for (const target of targets) waiting.set(target, drafts);
  try {
    const result = await work();
    publish(drafts);
    return result;
  } finally {
    for (const target of targets) waiting.delete(target);
    drafts.forEach(discard);
  }
}
