// What all commands share: many inputs with one engine start, reports, hints and merged tables.
import { resolve } from "node:path";
import { type Command, Option } from "commander";
import type { Engine } from "vicinal";
import type { CloudFile, GridFile, TableColumns } from "vicinal/io";
import { writeTable } from "vicinal/node";
import { type BackendFlags, Engines, type JobKind } from "./backend.js";
import { EXIT, isRefusal, printable, printFailure } from "./failure.js";
import {
  exitCleanlyDuring,
  type OutputKinds,
  pathFor,
  planOutputs,
  refuseOverwriting,
} from "./outputs.js";
import { Progress } from "./progress.js";
import { mergeTables } from "./tables.js";
import { whole } from "./values.js";

export interface RunFlags extends BackendFlags {
  quiet?: boolean;
  json?: boolean;
}

export function addRunFlags(command: Command): Command {
  return command
    .optionsGroup("Everywhere:")
    .addOption(
      new Option("--backend <name>", "auto takes whichever finishes first, start-up included")
        .choices(["auto", "cpu", "gpu"])
        .default("auto"),
    )
    .option("--threads <n>", "CPU threads (default: all cores)", whole(1))
    .option("--json", "print one JSON object a line, one for each input")
    .option("-q, --quiet", "print no progress, hints or summary");
}

/** One input's view of a run. */
export interface Job<Flag extends string = never> {
  readonly input: string;
  /** For the options of the job's longest call. */
  readonly onProgress: (fraction: number) => void;
  /** For a call that is the whole job, reading and writing included. It shows the time left. */
  readonly onLongProgress: (fraction: number) => void;
  /** For a call that writes the flag's output itself. */
  pathOf(flag: Flag): string | undefined;
  /** Names the engine of work that ran in other processes. */
  ranOn(backend: string): void;
  engine(kind: JobKind, items: number): Promise<Engine>;
  /** Passes on a reader's notes, and protects the files that it read. */
  opened<File extends GridFile | CloudFile>(file: File): File;
  hint(text: string): void;
  /** Calls `write` with the flag's path for this input, if the flag was given. */
  write(flag: Flag, write: (path: string) => Promise<void>): Promise<void>;
  /** Adds rows to the flag's table, which is written when all inputs are done. */
  addRows(flag: Flag, rows: TableColumns): void;
}

export interface Outcome {
  /** For `--json`. */
  facts: Record<string, unknown>;
  summary: string;
  /** The answer itself, in lines below the summary, which `--quiet` leaves alone. */
  details?: string[];
}

export interface Plan<Flag extends string> {
  inputs: readonly string[];
  /** Files that are read beside the inputs. */
  alsoRead?: readonly (string | undefined)[];
  outputs: OutputKinds<Flag>;
  flags: RunFlags & Partial<Record<NoInfer<Flag>, string>>;
}

/** JSON has neither bigints nor `Infinity`, so they are given as text. */
export function toJsonLine(facts: object): string {
  return JSON.stringify(facts, (_, value) =>
    typeof value === "bigint" || Math.abs(typeof value === "number" ? value : 0) === Infinity
      ? String(value)
      : value,
  );
}

class Run<Flag extends string> {
  private readonly tables = new Map<string, TableColumns[]>();
  private readonly progress: Progress;

  constructor(
    private readonly plan: Plan<Flag>,
    private readonly paths: readonly string[],
    private readonly engines: Engines,
  ) {
    this.progress = new Progress(plan.inputs.length, !plan.flags.quiet);
  }

  private print(stream: NodeJS.WriteStream, line: string): void {
    this.progress.clearLine();
    stream.write(`${printable(line)}\n`);
  }

  private createJob(index: number, used: { backend: string; outputs: string[] }): Job<Flag> {
    const { inputs, flags } = this.plan;
    const input = inputs[index];
    const patterns: Partial<Record<Flag, string>> = flags;
    const claim = (flag: Flag): string => {
      used.outputs.push(pathFor(patterns[flag]!, input));
      return used.outputs.at(-1)!;
    };
    const hint = (text: string): void => {
      if (!flags.quiet) this.print(process.stderr, `hint: ${input}: ${text}`);
    };
    return {
      input,
      hint,
      onProgress: (fraction) => this.progress.update(index, input, 0.2 + 0.6 * fraction),
      onLongProgress: (fraction) => this.progress.updateLong(index, input, fraction),
      pathOf: (flag) => (patterns[flag] === undefined ? undefined : claim(flag)),
      ranOn: (backend) => void (used.backend = backend),
      engine: async (kind, items) => {
        const engine = await this.engines.choose(kind, items, inputs.length - index);
        used.backend = engine.info.backend;
        return engine;
      },
      opened: (file) => {
        const { files = [], notes = [] } = file.meta;
        // A file that was named is protected already. Slices and detached data are known only now.
        if (files.length > 1 || files[0] !== resolve(input)) refuseOverwriting(files, this.paths);
        notes.forEach(hint);
        return file;
      },
      write: async (flag, write) => {
        if (patterns[flag] !== undefined) await exitCleanlyDuring(() => write(claim(flag)));
      },
      addRows: (flag, rows) => {
        const path = claim(flag);
        const file = Array<string>(Object.values(rows)[0].length).fill(input);
        this.tables.set(path, [...(this.tables.get(path) ?? []), { file, ...rows }]);
      },
    };
  }

  private async runOne(index: number, work: (job: Job<Flag>) => Promise<Outcome>): Promise<void> {
    const { inputs, flags } = this.plan;
    const input = inputs[index];
    const start = performance.now();
    const used = { backend: "cpu", outputs: [] as string[] };
    const report = (facts: object): string => {
      const seconds = Math.round(performance.now() - start) / 1000;
      return toJsonLine({ input, backend: used.backend, seconds, ...facts, outputs: used.outputs });
    };
    this.progress.update(index, input, 0);
    try {
      const { facts, summary, details = [] } = await work(this.createJob(index, used));
      const written = used.outputs.length > 0 ? ` -> ${used.outputs.join(", ")}` : "";
      const lines = flags.quiet ? details : [`${input}: ${summary}${written}`, ...details];
      for (const line of flags.json ? [report(facts)] : lines) this.print(process.stdout, line);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      process.exitCode = EXIT.failed;
      this.progress.clearLine();
      printFailure(error.message.includes(input) ? error.message : `${input}: ${error.message}`);
      if (flags.json)
        this.print(process.stdout, report({ error: error.message, code: error.code }));
    }
  }

  async runAll(work: (job: Job<Flag>) => Promise<Outcome>): Promise<void> {
    try {
      for (const index of this.plan.inputs.keys()) await this.runOne(index, work);
      for (const [path, tables] of this.tables) {
        await exitCleanlyDuring(() => writeTable(path, mergeTables(tables)));
      }
    } finally {
      this.progress.stop();
      await this.engines.dispose();
    }
  }
}

/** Runs `work` for each input. One that is refused is reported, and the rest go on. */
export async function runEach<Flag extends string>(
  plan: Plan<Flag>,
  work: (job: Job<Flag>) => Promise<Outcome>,
): Promise<void> {
  const { inputs, alsoRead = [], outputs, flags } = plan;
  const paths = planOutputs(outputs, flags, inputs);
  const others = alsoRead.flatMap((pattern) =>
    pattern === undefined ? [] : inputs.map((input) => pathFor(pattern, input)),
  );
  refuseOverwriting([...inputs, ...others], paths);
  await new Run(plan, paths, await Engines.open(flags)).runAll(work);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function rounded(value: number): string {
  return String(Number(value.toPrecision(6)));
}
