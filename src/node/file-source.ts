import { type FileHandle, open, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { getSystemErrorMap } from "node:util";
import { invalid, show, VicinalError } from "../core/errors.js";
import { cutShort } from "../io/faults.js";
import type { Source } from "../io/source.js";

export function checkPath(path: unknown): string {
  if (typeof path === "string" && path !== "" && !path.includes("\0")) return path;
  throw invalid(`a path must be a file's name, but is ${show(path)}: for bytes, use vicinal/io`);
}

/** Turns an error of the file system into a refusal, and lets any other through. */
export function refuseOn(action: "read" | "write", path: string): (cause: unknown) => never {
  return (cause) => {
    const reason = getSystemErrorMap().get((cause as NodeJS.ErrnoException)?.errno ?? 0)?.[1];
    if (!reason) throw cause;
    const wayOut = action === "read" ? "check the path" : "check its folder, or choose another";
    const message = `cannot ${action} ${path} (${reason}): ${wayOut}`;
    throw new VicinalError("invalid-input", message, { cause });
  };
}

/** One read takes less than 2 GiB. */
const LARGEST_READ = 1 << 30;

/** Lends `use` a file as a source. `opened` collects its path, and those of the files it names. */
export async function withFile<T>(
  path: string,
  opened: string[],
  use: (source: Source) => Promise<T>,
): Promise<T> {
  const handles: FileHandle[] = [];
  const openSource = async (name: string): Promise<Source> => {
    const refuse = refuseOn("read", name);
    const facts = await stat(name).catch(refuse);
    if (!facts.isFile()) {
      throw invalid(`${name} is a ${facts.isDirectory() ? "folder" : "stream"}: name a file`);
    }
    const handle = await open(name).catch(refuse);
    handles.push(handle);
    opened.push(resolve(name));
    return {
      name,
      size: facts.size,
      async fill(target, offset) {
        for (let done = 0; done < target.length;) {
          const length = Math.min(target.length - done, LARGEST_READ);
          const part = await handle.read(target, done, length, offset + done).catch(refuse);
          if (part.bytesRead === 0) throw cutShort(offset + target.length, offset + done);
          done += part.bytesRead;
        }
      },
      sibling: (other) => openSource(resolve(dirname(name), other)),
    };
  };
  try {
    return await use(await openSource(path));
  } finally {
    await Promise.all(handles.map((handle) => handle.close()));
  }
}
