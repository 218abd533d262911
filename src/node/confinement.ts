import { realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { invalid } from "../core/errors.js";

/** Returns the path if it may be read or written, and throws otherwise. */
export type Gate = (path: string) => string;

export const ANYWHERE: Gate = (path) => path;

/** Resolves the symbolic links in the part of a path that exists. */
export function truePath(path: string): string {
  const full = resolve(path);
  try {
    return realpathSync.native(full);
  } catch {
    return dirname(full) === full ? full : join(truePath(dirname(full)), basename(full));
  }
}

/** Whether `path` is `folder` or lies inside it, after resolving symbolic links. */
export function liesIn(folder: string, path: string): boolean {
  const within = relative(truePath(folder), truePath(path));
  return within.split(sep)[0] !== ".." && !isAbsolute(within);
}

export function confineTo(root: string): Gate {
  return (path) => {
    if (liesIn(root, path)) return path;
    throw invalid(
      `${path} lies outside the worker's root ${root}: move it there, or give the worker another root`,
    );
  };
}

let processGate = ANYWHERE;

/** From now on, every reader and writer of this process refuses the files outside `root`. */
export function confineProcess(root: string): void {
  processGate = confineTo(root);
}

export const PROCESS_GATE: Gate = (path) => processGate(path);
