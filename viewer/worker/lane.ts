// Runs whole jobs on one file after another, as the command line does.
import { Batch } from "#internal/pipeline/batch.js";
import { workspaceOf } from "#internal/pipeline/environment.js";
import { filesOf } from "#internal/pipeline/given-files.js";
import { StepRunner } from "#internal/pipeline/run.js";
import type { ValueOfKind } from "#internal/pipeline/values.js";
import { proxy, type ProxyMarked } from "comlink";
import { type Engine, openCpu } from "vicinal";
import { openGpu } from "vicinal/gpu";
import type { TableColumns } from "vicinal/io";
import { nameOf } from "../job/controls.js";
import { chainOf, type Job } from "../job/commands.js";
import type { ChosenFiles, EngineChoice, Finished, Move, SecondFile } from "../protocol.js";
import { checkJob, withFlags } from "./job-runner.js";
import { readersOf } from "./reading.js";

/** Each object's move, from where its track or else its parent was last. */
function movesIn(tables: readonly TableColumns[]): Move[] {
  const last = new Map<unknown, number[]>();
  return tables.flatMap((columns, frame) =>
    Array.from(columns.track as Uint32Array, (track, row) => {
      const to = [..."zyx"].map((axis) => Number(columns[`centroid_${axis}`]?.[row] ?? 0));
      const from = last.get(track) ?? last.get(columns.parent_track[row]) ?? to;
      last.set(track, to);
      return { frame, from, to };
    }),
  );
}

export class Lane {
  constructor(private readonly engine: Engine) {}

  /** Refuses inputs whose results would have the same names. */
  check(job: Job, paths: string[]): void {
    new Batch(checkJob(chainOf(job)).steps, paths, filesOf({}));
  }

  async run(
    job: Job,
    source: ChosenFiles,
    { level, second }: { level?: string; second?: SecondFile },
    onFrame?: (count: number) => void,
  ): Promise<Finished> {
    const { chain, steps } = checkJob(chainOf(job));
    const finished: Finished = { counts: [], notes: [], files: new Map() };
    const files = {
      ...filesOf({ write: (path, bytes) => finished.files.set(path, new Blob([bytes])) }),
      ...readersOf(source, level, second),
    };
    const [notes, tables] = [new Set<string>(), Array<TableColumns>()];
    const measure = steps.find(({ kind }) => kind === "table")!;
    let tracks: unknown;
    try {
      await new Batch(steps, [source.path], files).run(async (one) => {
        const runner = new StepRunner();
        const { facts, values } = await one
          .perform(files, (own) =>
            runner.run(
              steps,
              {
                ...own,
                workspace: () => Promise.resolve(workspaceOf(this.engine)),
                hint: (text) => notes.add(chain.word(text, nameOf)),
              },
              (step) => step === measure,
            ),
          )
          .finally(() => runner.dispose());
        const { columns } = values.get(measure) as ValueOfKind<"table">;
        finished.counts.push(columns.label.length);
        onFrame?.(columns.label.length);
        if ((tracks = facts.tracks) !== undefined) tables.push(columns);
      });
    } catch (error) {
      throw withFlags(error, chain);
    }
    if (tracks !== undefined) finished.tracks = { count: Number(tracks), moves: movesIn(tables) };
    return { ...finished, notes: [...notes] };
  }
}

export async function openLane({ backend, threads }: EngineChoice): Promise<Lane & ProxyMarked> {
  return proxy(new Lane(await (backend === "gpu" ? openGpu() : openCpu({ threads }))));
}
