// Makes writes survive a power cut, by flushing a file's contents before the rename that publishes
// it.
import { closeSync, fsyncSync, openSync, renameSync } from "node:fs";
import { open, readdir } from "node:fs/promises";
import { join } from "node:path";

/** Windows refuses to rename what a virus scanner, an indexer or a viewer has open for a moment. */
const BUSY = /^(EPERM|EBUSY|EACCES)$/;
const PAUSES_IN_MILLISECONDS = [10, 20, 40, 80, 150, 300, 600, 800];

/**
 * The errors from flushing a folder on Windows, on some network file systems, or without permission
 * to list it.
 */
const NO_FOLDER_FLUSH = /^(EPERM|EISDIR|EINVAL|ENOTSUP|EBADF|EACCES)$/;

/** Node's permission model forbids flushing. A write is then whole, but may not outlast a power cut. */
const FLUSH_FORBIDDEN = /^ERR_ACCESS_DENIED$/;

const hasCode = (error: unknown, codes: RegExp): boolean =>
  codes.test((error as NodeJS.ErrnoException).code ?? "");

/**
 * Retries a rename while the file is busy. It blocks, so that no signal handler can run between the
 * moves of one result.
 */
export function renamePatiently(from: string, to: string): void {
  for (const pause of PAUSES_IN_MILLISECONDS) {
    try {
      return renameSync(from, to);
    } catch (error) {
      if (!hasCode(error, BUSY)) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
  renameSync(from, to);
}

function unlessForbidden(error: unknown): void {
  if (!hasCode(error, FLUSH_FORBIDDEN)) throw error;
}

export function flushDescriptor(descriptor: number): void {
  try {
    fsyncSync(descriptor);
  } catch (error) {
    unlessForbidden(error);
  }
}

/** Flushes a folder's directory entries to the disk. */
export function flushFolder(path: string): void {
  let folder: number | undefined;
  try {
    flushDescriptor((folder = openSync(path, "r")));
  } catch (error) {
    if (!hasCode(error, NO_FOLDER_FLUSH)) unlessForbidden(error);
  } finally {
    if (folder !== undefined) closeSync(folder);
  }
}

export async function flushFile(path: string): Promise<void> {
  // Windows flushes only what is open for writing.
  const file = await open(path, "r+");
  await file
    .sync()
    .catch(unlessForbidden)
    .finally(() => file.close());
}

/** Flushes a folder with all that is in it. */
export async function flushTree(path: string): Promise<void> {
  for (const entry of await readdir(path, { withFileTypes: true })) {
    await (entry.isDirectory() ? flushTree : flushFile)(join(path, entry.name));
  }
  flushFolder(path);
}
