// Temporary files are named after the process that owns them, so that a later run can remove those
// of a killed process.
import { lstatSync, readdirSync, readlinkSync, rmSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";

export interface Owner {
  readonly pid: number;
  /** The host's name, followed by `~` and the namespace of the process id. */
  readonly machine: string;
}

const UNKNOWN_MACHINE = "unknown";
let knownMachine: string | undefined;

function ownMachine(): string {
  try {
    // Containers may share a host's name and a folder, and yet not see each other's processes.
    return (knownMachine ??= [
      hostname().replace(/[^\w.-]/g, "_"),
      ...(process.platform === "linux" ? readlinkSync("/proc/self/ns/pid").match(/\d+/)! : []),
    ].join("~"));
  } catch {
    // The runtime's permissions do not allow reading the host's name.
    return (knownMachine = UNKNOWN_MACHINE);
  }
}

export type TemporaryKind = "draft" | "claim";

/** A new hidden name that belongs to this process. */
export function ownedName(kind: TemporaryKind): string {
  // The name need only be unlike this process's others, and node:crypto is slow to load.
  const serial = Math.floor(Math.random() * 2 ** 32)
    .toString(16)
    .padStart(8, "0");
  return `.vicinal-${kind}-${serial}-${process.pid}-${ownMachine()}`;
}

export function ownerOf(name: string, kind: TemporaryKind): Owner | undefined {
  const [, found, pid, machine] = /^\.vicinal-(\w+)-[0-9a-f]+-(\d+)-(.*)$/.exec(name) ?? [];
  return found === kind ? { pid: Number(pid), machine } : undefined;
}

/** Returns `undefined` for a process on another machine, which cannot be asked. */
export function isRunning({ pid, machine }: Owner): boolean | undefined {
  if (machine === UNKNOWN_MACHINE || machine !== ownMachine()) return undefined;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

/** A process on another machine counts as dead once it has changed nothing for this long. */
const IDLE_MILLISECONDS = 24 * 60 * 60 * 1000;

function hasChangedLately(path: string): boolean {
  const facts = lstatSync(path);
  if (Date.now() - facts.mtimeMs < IDLE_MILLISECONDS) return true;
  return (
    facts.isDirectory() && readdirSync(path).some((name) => hasChangedLately(join(path, name)))
  );
}

export function isAbandoned(path: string, owner: Owner): boolean {
  return !(isRunning(owner) ?? hasChangedLately(path));
}

export function removeTree(path: string): void {
  rmSync(path, { recursive: true, force: true, maxRetries: 3 });
}

/**
 * Calls `clear` with each entry of a folder. Clearing up never fails the run that does it: an entry
 * may belong to another user, or another run may be removing it at the same moment.
 */
export function clearEntries(folder: string, clear: (path: string, name: string) => void): void {
  const attempt = (action: () => void): void => {
    try {
      action();
    } catch {
      // What stays is tried again by the next run.
    }
  };
  attempt(() => {
    for (const name of readdirSync(folder)) attempt(() => clear(join(folder, name), name));
  });
}
