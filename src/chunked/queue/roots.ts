// Each root has a queue of its own, so that a worker gets only the tasks whose files it may use.
import { createHash } from "node:crypto";
import type { Redis } from "ioredis";
import { liesIn } from "../../node/confinement.js";
import { VERSION } from "../state.js";

/**
 * The key of the set of roots that workers have announced. Like all other keys, it has BullMQ's
 * prefix.
 */
const ROOTS_KEY = `bull:vicinal-${VERSION}:roots`;

/** The name holds the version too, so that workers of different releases can share a server. */
export function queueNameFor(root: string): string {
  return `vicinal-${VERSION}-${createHash("sha256").update(root).digest("hex").slice(0, 16)}`;
}

export async function announceRoot(client: Redis, root: string): Promise<void> {
  await client.sadd(ROOTS_KEY, root);
}

/** The roots that hold all of `paths`. Their workers may have stopped since. */
export async function rootsAround(client: Redis, paths: readonly string[]): Promise<string[]> {
  const roots = await client.smembers(ROOTS_KEY);
  return roots.filter((root) => paths.every((path) => liesIn(root, path)));
}
