// What a batch has finished, on the disk: its jobs in order, and the rows of its shared tables. The
// tables thus take no memory, and an interrupted batch can resume. It is a folder beside the first output:
//
//   jobs.jsonl   a line that identifies the batch, and then one for each job
//   queue/       the state of a batch that runs on a queue
//   N.rows       table N: the first job's header, and the rows of all jobs
import * as fs from "node:fs";
import { createHash } from "node:crypto";
import { dirname, join } from "node:path";
import { claimFolder } from "../node/claim.js";
import { textOf, utf8 } from "../io/binary/bytes.js";
import { writeDraft } from "../node/drafts.js";
import { flushFile } from "../node/durable.js";
import { refuseOn } from "../node/file-source.js";
import { removeTree } from "../node/owners.js";
import { checkReplaceableFile, writeWhole } from "../node/whole-file.js";
import { toJson } from "../pipeline/option-text.js";
import { mergedTable, type Rows } from "../pipeline/shared-table.js";
import { type FinishedJob, type JobRecord, stampOf } from "./record.js";

/** A job's rows in one table: that table's path, their length, and their header if it is not that of the rows before. */
type Entry = [path: string, length: number, header?: string];

interface Line {
  readonly record: JobRecord;
  readonly entries: Entry[];
}

interface Table {
  readonly file: string;
  /** In bytes, with what is still to be written. */
  size: number;
  readonly pending: Uint8Array[];
  /** Rows of one header are joined into parts of about `PART_BYTES`. */
  readonly parts: { header: string; start: number; end: number }[];
}

const PART_BYTES = 2 ** 22;
const [FLUSH_MILLISECONDS, SYNC_BYTES] = [250, 2 ** 25];

const digestOf = (text: string): string => createHash("sha256").update(text).digest("hex");

function append(file: string, parts: readonly Uint8Array[]): void {
  const descriptor = fs.openSync(file, "a");
  try {
    const written = fs.writevSync(descriptor, parts);
    // A write that ends early does not say why, but that of the rest does.
    if (written < parts.reduce((sum, { length }) => sum + length, 0))
      fs.writeFileSync(descriptor, Buffer.concat(parts).subarray(written));
  } finally {
    fs.closeSync(descriptor);
  }
}

function* linesOf(file: string): Generator<string> {
  const bytes = fs.existsSync(file) ? fs.readFileSync(file) : Buffer.of();
  for (let at = 0, end; (end = bytes.indexOf(10, at)) >= 0; at = end + 1)
    yield textOf(bytes.subarray(at, end));
}

export class Journal {
  private readonly folder: string;
  private readonly file: string;
  private readonly release: () => void;
  private readonly tables = new Map<string, Table>();
  private readonly changed = new Set<Table>();
  private lines: string[] = [];
  private pendingBytes = 0;
  private unsyncedBytes = 0;
  private flushedAt = 0;
  private syncing?: Promise<unknown>;

  /** `identity` is all that decides the results, but for the contents of the inputs. */
  constructor(
    output: string,
    private readonly identity: string,
  ) {
    this.folder = join(dirname(output), `.vicinal-batch-${digestOf(output).slice(0, 16)}`);
    this.file = join(this.folder, "jobs.jsonl");
    this.writing(() => fs.mkdirSync(this.folder, { recursive: true }));
    this.release = claimFolder(this.folder);
  }

  private writing(work: () => unknown): void {
    try {
      work();
    } catch (error) {
      refuseOn("write", this.folder)(error);
    }
  }

  private fileOf(path: string): string {
    return join(this.folder, `${digestOf(path).slice(0, 32)}.rows`);
  }

  /** Makes room for a job's rows. A new table starts with their header. */
  private extend([path, length, given]: Entry): Table {
    let table = this.tables.get(path);
    if (!table) {
      const head = utf8(given!);
      table = { file: this.fileOf(path), size: head.length, pending: [head], parts: [] };
      this.tables.set(path, table);
    }
    const [last, start] = [table.parts.at(-1), table.size];
    table.size += length;
    if (given === undefined && last!.end - last!.start < PART_BYTES) last!.end = table.size;
    else table.parts.push({ header: given ?? last!.header, start, end: table.size });
    return table;
  }

  private stillHolds({ record, entries }: Line): boolean {
    const isOnDisk = ([path, length, header = ""]: Entry): boolean =>
      (fs.statSync(this.fileOf(path), { throwIfNoEntry: false })?.size ?? -1) >=
      (this.tables.get(path)?.size ?? utf8(header).length) + length;
    return (
      // A failure outside the steps is one of writing, which is tried again.
      (!record.failure || record.failure.step !== undefined) &&
      Object.entries(record.sources).every(([path, stamp]) => stampOf(path) === stamp) &&
      record.outputs.every(
        (path) => entries.some(([own]) => own === path) || fs.existsSync(path),
      ) &&
      entries.every(isOnDisk)
    );
  }

  /** Goes through the jobs of an interrupted batch, as far as their files are unchanged, and forgets the rest. */
  begin(onFinished?: (record: JobRecord) => void): void {
    const head = digestOf(this.identity);
    let kept = 0;
    for (const text of onFinished ? linesOf(this.file) : []) {
      if (kept === 0 && text !== head) break;
      if (kept > 0) {
        const line = parsed(text);
        if (!line || !this.stillHolds(line)) break;
        for (const entry of line.entries) this.extend(entry).pending.length = 0;
        onFinished!(line.record);
      }
      kept += Buffer.byteLength(text) + 1;
    }
    this.writing(() => {
      if (kept === 0) fs.writeFileSync(this.file, `${head}\n`);
      else fs.truncateSync(this.file, kept);
      const sizes = new Map(Array.from(this.tables.values(), ({ file, size }) => [file, size]));
      for (const name of fs.readdirSync(this.folder).filter((one) => one.endsWith(".rows"))) {
        const file = join(this.folder, name);
        // It may be a link to a table that was published, which must stay as it is.
        if (sizes.has(file) && fs.statSync(file).nlink > 1) {
          fs.copyFileSync(file, `${file}.copy`);
          fs.renameSync(`${file}.copy`, file);
        }
        if (sizes.has(file)) fs.truncateSync(file, sizes.get(file));
        else fs.rmSync(file);
      }
    });
  }

  /** Gives the folder for the state of a run on a queue, which is kept only if this batch began it. */
  beginRemote(resumes = false): string {
    const folder = join(this.folder, "queue");
    const [head] = linesOf(this.file);
    if (!resumes || head !== digestOf(this.identity)) removeTree(folder);
    this.begin();
    return folder;
  }

  add({ record, rows }: FinishedJob): void {
    const entries = rows.map(({ path, header, bytes }) => {
      const isAlike = this.tables.get(path)?.parts.at(-1)!.header === header;
      const entry: Entry = isAlike ? [path, bytes.length] : [path, bytes.length, header];
      const table = this.extend(entry);
      table.pending.push(bytes);
      this.changed.add(table);
      this.pendingBytes += bytes.length;
      return entry;
    });
    this.lines.push(`${lineOf({ record, entries })}\n`);
    const isDue = performance.now() - this.flushedAt > FLUSH_MILLISECONDS;
    if (isDue || this.pendingBytes > PART_BYTES) this.flush();
  }

  /** The rows go first, so that a job is never listed without them. */
  flush(): void {
    const changed = [...this.changed];
    this.writing(() => {
      for (const { file, pending } of changed) append(file, pending.splice(0));
      fs.appendFileSync(this.file, this.lines.join(""));
    });
    this.changed.clear();
    this.unsyncedBytes += this.pendingBytes;
    [this.lines, this.pendingBytes, this.flushedAt] = [[], 0, performance.now()];
    if (this.unsyncedBytes < SYNC_BYTES || this.syncing) return;
    // The disk works meanwhile, so that little is left to wait for at the end.
    this.unsyncedBytes = 0;
    const synced = Promise.allSettled(changed.map(({ file }) => flushFile(file)));
    this.syncing = synced.then(() => (this.syncing = undefined));
  }

  private *partsOf({ file, parts }: Table): Generator<Pick<Rows, "header" | "bytes">> {
    const descriptor = fs.openSync(file, "r");
    try {
      for (const { header, start, end } of parts) {
        const bytes = new Uint8Array(end - start);
        fs.readSync(descriptor, bytes, 0, bytes.length, start);
        yield { header, bytes };
      }
    } finally {
      fs.closeSync(descriptor);
    }
  }

  async writeTables(): Promise<void> {
    this.flush();
    for (const [path, table] of this.tables) {
      const headers = [...new Set(table.parts.map(({ header }) => header))];
      if (headers.length > 1) {
        await writeWhole(path, await mergedTable(path, headers, this.partsOf(table)));
        continue;
      }
      const mode = await checkReplaceableFile(path, []);
      await writeDraft(path, async (draft) => {
        await fs.promises
          .link(table.file, draft)
          .catch(() => fs.promises.copyFile(table.file, draft));
        await flushFile(draft);
        if (mode !== undefined) await fs.promises.chmod(draft, mode);
      });
    }
  }

  /** Without `keeps`, nothing is left to resume. */
  async close(keeps: boolean): Promise<void> {
    await this.syncing;
    this.release();
    if (!keeps) removeTree(this.folder);
  }
}

/** Only the facts may hold infinities and 64-bit integers, and looking for those is slow. */
function lineOf({ record: { report, ...record }, entries }: Line): string {
  return `[${JSON.stringify([record, entries])},${toJson(report ?? null)}]`;
}

/** A crash may leave anything at the end of the file. */
function parsed(text: string): Line | undefined {
  try {
    const [[record, entries], report] = JSON.parse(text) as [
      [JobRecord, Entry[]],
      JobRecord["report"],
    ];
    return { record: { ...record, report: report ?? undefined }, entries };
  } catch {
    return undefined;
  }
}
