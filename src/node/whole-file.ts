import type { BigIntStats } from "node:fs";
import { chmod, stat, writeFile } from "node:fs/promises";
import { invalid } from "../core/errors.js";
import type { Parts } from "../io/types.js";
import { writeDraft } from "./drafts.js";
import { flushFile } from "./durable.js";

const WRITE_BITS = 0o222n;

function factsOf(path: string): Promise<BigIntStats | undefined> {
  return stat(path, { bigint: true }).catch(() => undefined);
}

/** Throws if the file may not be replaced, as when it is one of `inputs`. Returns its mode. */
export async function checkReplaceableFile(
  path: string,
  inputs: readonly string[],
): Promise<number | undefined> {
  const old = await factsOf(path);
  if (!old) return undefined;
  if (!old.isFile()) throw invalid(`${path} is not a plain file: choose another name`);
  for (const input of inputs) {
    const facts = await factsOf(input);
    if (facts?.ino === old.ino && facts.dev === old.dev) {
      throw invalid(`${path} is the input, which is never overwritten: choose another name`);
    }
  }
  // A rename checks only the folder's permissions, so a read-only file must be protected here.
  if (!(old.mode & WRITE_BITS)) {
    throw invalid(`${path} is read-only: choose another name, or remove the file`);
  }
  return Number(old.mode);
}

/** Writes a file atomically: it ends up either complete or unchanged. */
export async function writeWhole(
  path: string,
  parts: Parts,
  inputs: readonly string[] = [],
): Promise<void> {
  const mode = await checkReplaceableFile(path, inputs);
  await writeDraft(path, async (draft) => {
    await writeFile(draft, parts);
    await flushFile(draft);
    if (mode !== undefined) await chmod(draft, mode);
  });
}
