import { indexIn, positionIn, triple } from "#internal/core/boxes.js";
import { toTriple } from "#internal/core/grid.js";
import { isHandle } from "#internal/pipeline/environment.js";
import type { CheckedStep } from "#internal/pipeline/step.js";
import {
  geometryOf,
  type GridValue,
  type Pixels,
  type StepValue,
} from "#internal/pipeline/values.js";
import { transfer } from "comlink";
import type { Contacts, Engine, Grid } from "vicinal";
import type { GpuEngine } from "vicinal/gpu";
import type { GridFile } from "vicinal/io";
import { GRID_VIEWS } from "../../job/views.js";
import { greyColor } from "../../palettes.js";
import type {
  GridFacts,
  Levels,
  Look,
  Patch,
  Probe,
  Run,
  Settings,
  Solid,
} from "../../protocol.js";
import { histogramOf } from "../histogram.js";
import { type CheckedJob, inputOf, JobRunner } from "../job-runner.js";
import type { ReadFile } from "../reading.js";
import { Session } from "../session.js";
import { describeGrid } from "./facts.js";
import { GpuPainter } from "./gpu-painter.js";
import { HOST_PAINTER, paintPatch } from "./host-painter.js";
import { greysOf, levelsOf } from "./levels.js";
import { asLabels, type Layers, type Painter } from "./painter.js";
import { solidOf } from "./solid.js";

interface Result {
  layers: Layers<Pixels>;
  painter: Painter<Pixels>;
  /** What the table has a row for. */
  owners: Pixels;
  /** The values that the threshold is applied to. */
  filtered: Grid;
  levels: Levels;
  /** The surfaces or the branches, in a view in 3D. */
  solid?: StepValue;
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
    const { painting, command, isSolid } = GRID_VIEWS[view];
    const named = (...names: unknown[]): CheckedStep | undefined =>
      job.steps.find(({ name }) => names.includes(name));
    const [measure, threshold] = [named("measure")!, named("threshold")];
    const measured = inputOf(measure);
    const shown = named("distanceTransform", "thickness", "skeletonize") ?? measured;
    const shape = named("meshLabels", "branches");
    // Labels that are taken as they are have no count until they are measured.
    const wanted = [shown, shape, measured.name === "read" && measure].filter((step) => !!step);
    const { values, facts, milliseconds, notes, summary } = await runner.run(job, wanted, {
      signal,
    });

    const valueOf = (step: CheckedStep): GridValue => values.get(step) as GridValue;
    const pixelsOf = async (step: CheckedStep): Promise<Pixels> =>
      step.name === "read"
        ? (this.fileAsLabels ??= await runner.workspace.put(asLabels(file)))
        : runner.onEngine(valueOf(step));
    const owners = await pixelsOf(measured);
    // A skeleton is drawn brightly within its dimmed objects, as objects are within their Voronoi regions.
    const [labels, field] =
      command === "skeleton"
        ? [await runner.asLabels(valueOf(shown)), owners]
        : [
            painting === "territories" ? await pixelsOf(inputOf(measured)) : owners,
            await pixelsOf(shown),
          ];
    const peak = painting === "scale" && Number.isFinite(facts.max) ? Number(facts.max) : 0;
    const solid = isSolid && file.shape.length === 3 ? values.get(shape!) : undefined;
    const filter = threshold && inputOf(threshold);
    const filtered = filter && filter.name !== "read" ? await runner.toHost(valueOf(filter)) : file;
    const known = filtered === file ? this.facts : filtered === last?.filtered ? last : undefined;
    const levels = known?.levels ?? levelsOf(filtered);
    const painter = isHandle(labels)
      ? (this.gpuPainter ??= new GpuPainter(runner.engine as GpuEngine))
      : HOST_PAINTER;

    this.result = {
      layers: { painting, labels, field, peak },
      painter,
      owners,
      filtered,
      levels,
      solid,
    };
    runner.show(labels, field);
    const { distribution } = valueOf(shown);
    return {
      count: Number(facts.count),
      threshold: facts.threshold === undefined ? undefined : Number(facts.threshold),
      scale: peak ? [0, peak] : undefined,
      thickness: distribution && {
        least: Number(facts.min),
        mean: Number(facts.mean),
        histogram: histogramOf(distribution.thickness, false, distribution.pixels),
      },
      summary: shape && summary.replace(/, (in|from) [\d,]+ × .*/, ""),
      isCutInVain: facts.isCutInVain === true,
      ...{ levels, milliseconds, notes },
    };
  }

  solid(): Solid | undefined {
    return this.result?.solid && solidOf(this.result.solid);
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

  /** The pixel of a label that is nearest to its centroid, which itself may lie outside the label. */
  placeOf(label: number, centroid: number[]): Promise<number[]> {
    return this.newest.after(async () => {
      const { owners, painter } = this.result!;
      const size = toTriple(owners.shape, 1);
      let nearest = triple((axis) => Math.round(centroid[axis]));
      if ((await painter.valueAt(owners, indexIn(size, nearest))) === label) return [...nearest];
      const { data } = await this.runner.workspace.toHost(owners);
      let least = Infinity;
      for (let pixel = 0; pixel < data.length; pixel++) {
        if (data[pixel] !== label) continue;
        const place = positionIn(size, pixel);
        const distance = Math.hypot(...place.map((at, axis) => at - centroid[axis]));
        if (distance < least) [least, nearest] = [distance, place];
      }
      return [...nearest];
    });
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
