import { isHandle } from "#internal/pipeline/environment.js";
import type { CheckedStep } from "#internal/pipeline/step.js";
import { geometryOf, type GridValue, type Pixels } from "#internal/pipeline/values.js";
import { transfer } from "comlink";
import type { Contacts, Engine, Grid } from "vicinal";
import type { GpuEngine } from "vicinal/gpu";
import type { GridFile } from "vicinal/io";
import { GRID_VIEWS } from "../../job/views.js";
import { greyColor } from "../../palettes.js";
import type { GridFacts, Levels, Look, Patch, Probe, Run, Settings } from "../../protocol.js";
import { type CheckedJob, inputOf, JobRunner } from "../job-runner.js";
import type { ReadFile } from "../reading.js";
import { Session } from "../session.js";
import { describeGrid } from "./facts.js";
import { GpuPainter } from "./gpu-painter.js";
import { HOST_PAINTER, paintPatch } from "./host-painter.js";
import { greysOf, levelsOf } from "./levels.js";
import { asLabels, type Layers, type Painter } from "./painter.js";

interface Result {
  layers: Layers<Pixels>;
  painter: Painter<Pixels>;
  /** What the table has a row for. */
  owners: Pixels;
  /** The values that the threshold is applied to. */
  filtered: Grid;
  levels: Levels;
}

export class GridSession extends Session {
  private result?: Result;
  private gpuPainter?: GpuPainter;
  private fileAsLabels?: Pixels;
  private contacts?: { of: Pixels; found: Contacts };

  static async open(engine: Engine, opened: ReadFile<GridFile>): Promise<GridSession> {
    const runner = new JobRunner(opened, engine);
    const geometry = geometryOf((await runner.read()) as GridValue);
    const facts = describeGrid(opened, geometry, engine.info);
    return new GridSession(runner, opened.file, facts);
  }

  private constructor(
    runner: JobRunner,
    private readonly file: GridFile,
    readonly facts: GridFacts,
  ) {
    super(runner);
  }

  protected async run(job: CheckedJob, { view }: Settings, signal: AbortSignal): Promise<Run> {
    const { runner, file, result: last } = this;
    const { painting, command } = GRID_VIEWS[view];
    const [measure, threshold] = ["measure", "threshold"].map((wanted) =>
      job.steps.find(({ name }) => name === wanted),
    );
    const measured = inputOf(measure!);
    const shown = command ? inputOf(job.steps.at(-1)!) : measured;
    // Labels that are taken as they are have no count until they are measured.
    const wanted = measured.name === "read" ? [shown, measure!] : [shown];
    const { values, facts, milliseconds, notes } = await runner.run(job, wanted, { signal });

    const valueOf = (step: CheckedStep): GridValue => values.get(step) as GridValue;
    const pixelsOf = async (step: CheckedStep): Promise<Pixels> =>
      step.name === "read"
        ? (this.fileAsLabels ??= await runner.workspace.put(asLabels(file)))
        : valueOf(step).pixels;
    const owners = await pixelsOf(measured);
    const labels = painting === "territories" ? await pixelsOf(inputOf(measured)) : owners;
    const field = await pixelsOf(shown);
    const peak = command && Number.isFinite(facts.max) ? Number(facts.max) : 0;
    const filter = threshold && inputOf(threshold);
    const filtered = filter && filter.name !== "read" ? await runner.toHost(valueOf(filter)) : file;
    const known = filtered === file ? this.facts : filtered === last?.filtered ? last : undefined;
    const levels = known?.levels ?? levelsOf(filtered);
    const painter = isHandle(labels)
      ? (this.gpuPainter ??= new GpuPainter(runner.engine as GpuEngine))
      : HOST_PAINTER;

    this.result = { layers: { painting, labels, field, peak }, painter, owners, filtered, levels };
    runner.show(labels, field);
    return {
      count: Number(facts.count),
      threshold: facts.threshold === undefined ? undefined : Number(facts.threshold),
      scale: peak ? [0, peak] : undefined,
      ...{ levels, milliseconds, notes },
    };
  }

  paint(patch: Patch, { isPlain, contrast, lit }: Look): ImageBitmap {
    const result = isPlain ? undefined : this.result;
    const greys = greysOf(result?.filtered ?? this.file, patch, contrast);
    const bitmap = result
      ? result.painter.paint(result.layers, patch, greys, lit)
      : paintPatch(patch, (_, pixel) => greyColor(greys[pixel]));
    return transfer(bitmap, [bitmap]);
  }

  async probe(cell: number, isPlain: boolean): Promise<Probe> {
    const { file, result } = this;
    const value = Number(file.data[cell]);
    if (isPlain || !result) return { value, label: 0 };
    const { painter, owners, layers, filtered } = result;
    const [label, length] = await Promise.all([
      painter.valueAt(owners, cell),
      layers.painting === "scale" ? painter.valueAt(layers.field, cell) : undefined,
    ]);
    return {
      value,
      filtered: filtered === file ? undefined : Number(filtered.data[cell]),
      label,
      length,
    };
  }

  /** The labels that share a face with this one, in order. */
  neighborsOf(label: number): Promise<number[]> {
    return this.newest.after(async () => {
      const { owners } = this.result!;
      if (this.contacts?.of !== owners) {
        // An engine takes the pixels that it has made, wherever they lie.
        this.contacts = { of: owners, found: await this.runner.engine.contacts(owners as Grid) };
      }
      const { a, b } = this.contacts.found as Contacts<Uint32Array>;
      return [...a.filter((_, at) => b[at] === label), ...b.filter((_, at) => a[at] === label)];
    });
  }
}
