// What grids and clouds share: runs that give way to newer ones, and the table and files of the last result.
import type { ValueOfKind } from "#internal/pipeline/values.js";
import type { TypedArray } from "vicinal";
import { chainOf, type Download, type Job } from "../job/commands.js";
import { jobOf } from "../job/job.js";
import type {
  CloudFacts,
  GridFacts,
  Histogram,
  Row,
  Run,
  Settings,
  Sorting,
  TableFacts,
} from "../protocol.js";
import { joinTables, zipFiles } from "./archive.js";
import { histogramOf } from "./histogram.js";
import { type CheckedJob, checkJob, type JobRunner } from "./job-runner.js";
import { Newest } from "./newest.js";
import { SortedTable } from "./sorted-table.js";

export abstract class Session {
  abstract readonly facts: GridFacts | CloudFacts;
  protected readonly newest = new Newest();
  private table = new SortedTable({ label: [], size: [] });
  private job?: Job;
  readonly joinTables = joinTables;
  readonly zipFiles = zipFiles;

  constructor(protected readonly runner: JobRunner) {}

  /** Runs the steps that the picture needs. */
  protected abstract run(job: CheckedJob, settings: Settings, signal: AbortSignal): Promise<Run>;

  /** Resolves to `undefined` where a newer run took its place. */
  update(settings: Settings): Promise<Run | undefined> {
    return this.newest.run(async (signal) => {
      const job = jobOf(settings, this.facts);
      const run = await this.run(checkJob(chainOf(job)), settings, signal);
      this.job = job;
      return run;
    });
  }

  /** Comes after the picture, so that a long table does not hold the picture up. */
  tabulate(): Promise<TableFacts | undefined> {
    return this.newest.run(async (signal) => {
      const job = checkJob(chainOf(this.job!));
      const measure = job.steps.find(({ kind }) => kind === "table")!;
      const { values } = await this.runner.run(job, [measure], { signal });
      const { columns } = values.get(measure) as ValueOfKind<"table">;
      if (columns !== this.table.source) this.table = new SortedTable(columns);
      return { count: this.table.count, columns: Object.keys(this.table.columns) };
    });
  }

  rows(sorting: Sorting, first: number, count: number): Row[] {
    return this.table.rows(sorting, first, count);
  }

  /** A label's row, and its place in that order. */
  find(sorting: Sorting, label: number): { row: Row; rank: number } | undefined {
    const rank = this.table.rankOf(sorting, label);
    return rank < 0 ? undefined : { row: this.rows(sorting, rank, 1)[0], rank };
  }

  histogram(column: string): Histogram {
    return histogramOf((this.table.columns[column] ?? []) as TypedArray, column === "size");
  }

  /** Runs the step that writes this file. `path` is the input's, as the command line has it. */
  download(download: Download, path: string): Promise<Blob> {
    return this.newest.after(async () => {
      const job = checkJob(
        chainOf({ ...this.job!, commands: download.commands ?? this.job!.commands }),
      );
      const writes = job.steps.filter(({ options }) => options.path === download.path);
      return new Blob([(await this.runner.run(job, writes, { path, isAside: true })).written!]);
    });
  }
}
