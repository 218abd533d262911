import { rmSync } from "node:fs";
import { chmod, realpath, rename, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { invalid } from "../core/errors.js";
import type { Parts } from "../io/types.js";
import { refuseOn } from "./file-source.js";

const drafts = new Set<string>();

function removeDrafts(): void {
  for (const draft of drafts) rmSync(draft, { force: true });
}

/**
 * Writes beside `path` and then renames, so that the file is either whole or as it was before.
 * It refuses to replace any of `inputs`, under whatever name.
 */
export async function writeWhole(
  path: string,
  parts: Parts,
  inputs: readonly string[] = [],
): Promise<void> {
  const old = await stat(path, { bigint: true }).catch(() => undefined);
  if (old && !old.isFile()) throw invalid(`${path} is not a plain file: choose another name`);
  for (const input of old ? inputs : []) {
    const facts = await stat(input, { bigint: true }).catch(() => undefined);
    if (facts?.ino === old!.ino && facts.dev === old!.dev) {
      throw invalid(`${path} is the input, which is never overwritten: choose another name`);
    }
  }
  const target = old ? await realpath(path) : path;
  const draft = join(dirname(target), `.vicinal-${Math.random().toString(36).slice(2)}.part`);
  if (drafts.size === 0) process.on("exit", removeDrafts);
  drafts.add(draft);
  try {
    await writeFile(draft, parts, { flag: "wx" });
    if (old) await chmod(draft, Number(old.mode));
    await rename(draft, target);
  } catch (error) {
    await stat(draft).then(
      () => rmSync(draft),
      () => {},
    );
    refuseOn("write", path)(error);
  } finally {
    drafts.delete(draft);
    if (drafts.size === 0) process.off("exit", removeDrafts);
  }
}
