import { pointsOf } from "#internal/pipeline/clouds.js";
import type { CloudValue } from "#internal/pipeline/values.js";
import { transfer } from "comlink";
import type { TypedArray } from "vicinal";
import { type CloudFile, groundOf } from "vicinal/io";
import { scaleColor } from "../../palettes.js";
import type { CloudFacts, Highlight, PointProbe, Run, Settings, Shot } from "../../protocol.js";
import { type CheckedJob, JobRunner } from "../job-runner.js";
import type { ReadFile } from "../reading.js";
import { Session } from "../session.js";
import { pointAt } from "./picking.js";
import { type CloudStore, type Coloring, engineOf, NOISE_COLOR } from "./store.js";
import { centred, scaleEnds } from "./survey.js";

/** Of the points that are taken out: a dull brown. */
const REMOVED_COLOR = 0xff3c5064;

interface Shading {
  coloring: Coloring;
  values?: TypedArray;
  scale?: number[];
}

export class CloudSession extends Session {
  readonly facts: CloudFacts;
  private readonly file: CloudFile;
  private readonly plain: Coloring;
  private result?: { settings: Settings; cloud: CloudValue; shading: Shading };

  constructor(
    private readonly store: CloudStore,
    { file, reading }: ReadFile<CloudFile>,
  ) {
    super(new JobRunner({ file, reading }, engineOf(store)));
    this.file = file;
    const { size } = store.tree;
    const { format, notes = [], unit, header } = file.meta;
    this.plain = { by: "colors", colors: new Uint32Array(size).fill(NOISE_COLOR) };
    this.facts = {
      kind: "cloud",
      ...{ format, reading, size, unit, header, ...store.survey },
      engine: store.engine.info,
      notes,
      attributes: Object.keys(file.attributes).filter((of) => file.attributes[of].length === size),
      drawsInWorker: store.sprites !== undefined,
    };
  }

  positions(): Float32Array {
    const positions = centred(this.file.positions, this.store.survey);
    return transfer(positions, [positions.buffer]);
  }

  /** A number for each point, for the views that have a colour scale. */
  private async valuesFor(
    { view, attribute }: Settings,
    signal: AbortSignal,
  ): Promise<TypedArray | undefined> {
    const { file } = this;
    if (view === "attribute") return file.attributes[attribute!];
    if (view === "ground") return (await groundOf(this.runner.engine, file, { signal })).height;
    if (view !== "height") return undefined;
    return new Float64Array(this.facts.size).map((_, point) => file.positions[3 * point + 2]);
  }

  private async shade(
    settings: Settings,
    cloud: CloudValue,
    signal: AbortSignal,
  ): Promise<Shading> {
    const { colors } = this.plain;
    const values = await this.valuesFor(settings, signal);
    if (values) {
      const [low, high] = scaleEnds(values);
      const colorOf = (color: number, point: number): number =>
        Number.isNaN(values[point])
          ? color
          : scaleColor((Number(values[point]) - low) / (high - low || 1));
      return {
        coloring: { by: "colors", colors: colors.map(colorOf) },
        values,
        scale: [low, high],
      };
    }
    const { standing } = cloud;
    if (settings.view === "normal") {
      await this.store.findNormals(pointsOf({ ...cloud, standing: undefined }).positions, signal);
      return { coloring: { by: "normal", colors } };
    }
    const unclustered = standing
      ? colors.map((color, at) => (standing[at] ? color : REMOVED_COLOR))
      : colors;
    return { coloring: { by: "cluster", colors: unclustered } };
  }

  protected async run(job: CheckedJob, settings: Settings, signal: AbortSignal): Promise<Run> {
    const step = job.steps.find(({ name }) => name === "cluster")!;
    const { values, facts, milliseconds, notes } = await this.runner.run(job, [step], { signal });
    const [cloud, last] = [values.get(step) as CloudValue, this.result];
    const looksAlike =
      last?.settings.view === settings.view &&
      last.settings.attribute === settings.attribute &&
      last.cloud.standing === cloud.standing;
    const shading = looksAlike ? last.shading : await this.shade(settings, cloud, signal);
    this.result = { settings, cloud, shading };
    return { count: Number(facts.count), milliseconds, scale: shading.scale, notes };
  }

  /** Gives the colours where the page draws them. `isPlain` leaves the result out. */
  paint(isPlain: boolean, selected: number): Uint8Array | undefined {
    const { shading, cloud } = (!isPlain && this.result) || {};
    const labels = cloud?.clusters!.labels ?? new Uint32Array(this.facts.size);
    const colors = this.store.paint(shading?.coloring ?? this.plain, labels, selected);
    return colors && transfer(new Uint8Array(colors.buffer), [colors.buffer]);
  }

  highlight(highlight: Highlight): void {
    this.store.sprites!.highlight(highlight);
  }

  async draw(shot: Shot): Promise<ImageBitmap> {
    const bitmap = await this.store.sprites!.draw(shot);
    return transfer(bitmap, [bitmap]);
  }

  pointAt(shot: Shot, place: number[]): number | undefined {
    return pointAt(this.file.positions, this.facts.centre, shot, place);
  }

  probe(point: number): Promise<PointProbe> {
    return this.newest.after(() => {
      const value = this.result?.shading.values?.[point];
      return {
        point,
        position: [...this.file.positions.subarray(3 * point, 3 * point + 3)],
        label: this.result?.cloud.clusters!.labels[point] ?? 0,
        value: value === undefined ? value : Number(value),
      };
    });
  }

  /** The point comes first. */
  async around(point: number, radius: number): Promise<Uint32Array> {
    const position = this.file.positions.slice(3 * point, 3 * point + 3);
    const options = { radius, sorted: false, distances: false };
    const { indices } = await this.store.tree.within(position, options);
    return Uint32Array.from([point, ...indices.filter((index) => index !== point)]);
  }
}
