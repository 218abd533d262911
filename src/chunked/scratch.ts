// A run's files. Each appears whole, by renaming, so a task may be cut off or run twice at once.
// All that a task wrote is on the disk before it is marked as done.
//
//   state.json            what was asked
//   RUN/done/STAGE/N      empty: task N of the stage is finished
//   RUN/KIND/N            a record: the length of a JSON header, the header, and the arrays it lists
//   RUN/result/           the output as it grows
//   RUN/drafts/           files that are being written
import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { allocate, asBytes, bytesOf, type DType, dtypeOf, type TypedArray } from "../core/dtype.js";
import { textOf, utf8 } from "../io/binary/bytes.js";
import type { Parts } from "../io/types.js";
import { PROCESS_GATE } from "../node/confinement.js";
import { flushDescriptor, flushFile, flushFolder, renamePatiently } from "../node/durable.js";
import { refuseOn } from "../node/file-source.js";
import { removeTree } from "../node/owners.js";
import { fillFrom } from "../node/zarr/store.js";
import { damagedState } from "./state.js";

type Arrays<Record> = { [Name in keyof Record]: TypedArray | undefined };
type Header = [name: string, dtype: DType, length: number][];

/** One kind of record, with a file for each task that makes one. */
export interface RecordStore<Record extends Arrays<Record>> {
  write(index: number, record: Record): void;
  /** Reads one array, into `room` if that is given. */
  read<Name extends keyof Record & string>(
    index: number,
    name: Name,
    room?: TypedArray,
  ): NonNullable<Record[Name]>;
}

export class Scratch {
  readonly home: string;
  readonly gate = PROCESS_GATE;
  private readonly made = new Set<string>();
  /** The folders with new names that may not have reached the disk. */
  private readonly unflushed = new Set<string>();

  constructor(
    readonly folder: string,
    run: string,
  ) {
    this.home = join(folder, run);
  }

  /** A path that the state file gives. */
  resolve(path: string): string {
    return this.gate(resolve(this.folder, path));
  }

  /**
   * Creates the folders that a name needs. It never creates the run's own folder, which may have
   * been deleted on purpose.
   */
  private prepare(name: string): string {
    const parts = name.split("/");
    for (let depth = 1; depth < parts.length; depth++) {
      const folder = join(this.home, ...parts.slice(0, depth));
      if (this.made.has(folder)) continue;
      try {
        fs.mkdirSync(this.gate(folder));
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code !== "EEXIST") refuseOn("write", folder)(error);
      }
      this.made.add(folder);
      this.unflushed.add(dirname(folder));
    }
    return this.gate(join(this.home, name));
  }

  private draft(): string {
    return this.prepare(`drafts/${randomBytes(8).toString("hex")}`);
  }

  put(name: string, ...parts: Uint8Array[]): void {
    const [draft, path] = [this.draft(), this.prepare(name)];
    try {
      const file = fs.openSync(draft, "wx");
      try {
        for (const part of parts) fs.writeFileSync(file, part);
        if (parts.length > 0) flushDescriptor(file);
      } finally {
        fs.closeSync(file);
      }
      renamePatiently(draft, path);
      if (parts.length > 0) this.unflushed.add(dirname(path));
    } catch (error) {
      fs.rmSync(draft, { force: true });
      refuseOn("write", path)(error);
    }
  }

  async putStream(name: string, parts: Parts): Promise<void> {
    const [draft, path] = [this.draft(), this.prepare(name)];
    try {
      await writeFile(draft, parts, { flag: "wx" });
      await flushFile(draft);
      renamePatiently(draft, path);
      this.unflushed.add(dirname(path));
    } catch (error) {
      fs.rmSync(draft, { force: true });
      refuseOn("write", path)(error);
    }
  }

  private readArray(path: string, wanted: string, room?: TypedArray): TypedArray {
    const file = fs.openSync(path, "r");
    try {
      const length = new Uint32Array(1);
      fillFrom(file, asBytes(length), 0);
      const text = new Uint8Array(length[0]);
      fillFrom(file, text, 4);
      let offset = 4 + text.length;
      for (const [name, dtype, count] of JSON.parse(textOf(text)) as Header) {
        if (name === wanted) {
          const array = room?.subarray(0, count) ?? allocate(dtype, count);
          fillFrom(file, asBytes(array), offset);
          return array;
        }
        offset += count * bytesOf(dtype);
      }
      throw new Error(`${path} has no ${wanted}`);
    } finally {
      fs.closeSync(file);
    }
  }

  recordStore<Record extends Arrays<Record>>(kind: string): RecordStore<Record> {
    return {
      write: (index, record) => {
        const arrays = Object.entries(record).filter(([, array]) => array) as [
          string,
          TypedArray,
        ][];
        const header: Header = arrays.map(([name, array]) => [name, dtypeOf(array), array.length]);
        const text = utf8(JSON.stringify(header));
        const head = Buffer.concat([asBytes(Uint32Array.of(text.length)), text]);
        this.put(`${kind}/${index}`, head, ...arrays.map(([, array]) => asBytes(array)));
      },
      read: (index, name, room) => {
        const path = this.gate(join(this.home, kind, String(index)));
        try {
          return this.readArray(path, name, room) as never;
        } catch (error) {
          const { code, errno } = error as NodeJS.ErrnoException;
          if (errno !== undefined && code !== "ENOENT") refuseOn("read", path)(error);
          throw damagedState(this.folder, error);
        }
      },
    };
  }

  discard(kind: string): void {
    removeTree(join(this.home, kind));
  }

  isDone(stage: string, index: number): boolean {
    return fs.existsSync(this.gate(join(this.home, "done", stage, String(index))));
  }

  private flush(...more: string[]): void {
    for (const folder of new Set([...this.unflushed, ...more])) {
      this.unflushed.delete(folder);
      try {
        if (fs.existsSync(folder)) flushFolder(folder);
      } catch (error) {
        refuseOn("write", folder)(error);
      }
    }
  }

  markDone(stage: string, index: number): void {
    this.flush();
    this.put(`done/${stage}/${index}`);
  }

  /**
   * Flushes a stage's done marks. Losing a mark only repeats its task, but that needs the task's
   * inputs, so this must precede discarding them.
   */
  flushMarks(stage: string): void {
    this.flush(join(this.home, "done", stage), join(this.home, "done"), this.home);
  }

  unfinished(stage: string, tasks: number): number[] {
    const folder = join(this.home, "done", stage);
    const isDone = new Uint8Array(tasks);
    for (const name of fs.existsSync(folder) ? fs.readdirSync(folder) : [])
      isDone[Number(name)] = 1;
    return [...isDone.keys()].filter((index) => !isDone[index]);
  }
}
